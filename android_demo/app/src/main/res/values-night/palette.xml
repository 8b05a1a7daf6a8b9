<?xml version="1.0" encoding="utf-8"?>
<resources>
    <style name="Base" parent="android:Theme.Material.NoActionBar">
        <item name="android:windowLightStatusBar">false</item>
    </style>

    <color name="page">#111318</color>
    <color name="card">#1F2229</color>
    <color name="text">#E4E6EB</color>
    <color name="muted">#A0A6B2</color>
    <color name="accent">#9DB4FF</color>
    <color name="negative">#FF8F80</color>
    <color name="neutral">#AAB2C2</color>
    <color name="positive">#5FD39A</color>
</resources>
