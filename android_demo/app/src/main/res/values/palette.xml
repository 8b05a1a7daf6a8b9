<?xml version="1.0" encoding="utf-8"?>
<resources>
    <style name="Base" parent="android:Theme.Material.Light.NoActionBar">
        <item name="android:windowLightStatusBar">true</item>
    </style>

    <color name="page">#F0F2F6</color>
    <color name="card">#FFFFFF</color>
    <color name="text">#1A1C20</color>
    <color name="muted">#5C626E</color>
    <color name="accent">#3558C8</color>
    <color name="negative">#C43D2F</color>
    <color name="neutral">#667085</color>
    <color name="positive">#14804A</color>
</resources>
