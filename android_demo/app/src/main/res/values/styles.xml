<?xml version="1.0" encoding="utf-8"?>
<resources>
    <style name="Demo" parent="Base">
        <item name="android:colorAccent">@color/accent</item>
        <item name="android:statusBarColor">@color/page</item>
        <item name="android:windowBackground">@color/page</item>
    </style>

    <style name="Line">
        <item name="android:layout_width">match_parent</item>
        <item name="android:layout_height">wrap_content</item>
    </style>

    <style name="Share" parent="Line">
        <item name="android:layout_width">0dp</item>
        <item name="android:layout_weight">1</item>
    </style>

    <style name="Column" parent="Line">
        <item name="android:orientation">vertical</item>
    </style>

    <style name="Card" parent="Column">
        <item name="android:background">@drawable/card</item>
        <item name="android:layout_marginTop">12dp</item>
        <item name="android:padding">16dp</item>
    </style>

    <style name="Caption" parent="Line">
        <item name="android:textColor">@color/muted</item>
    </style>

    <style name="Action" parent="Share">
        <item name="android:textAllCaps">false</item>
    </style>
</resources>
