<?xml version="1.0" encoding="utf-8"?>
<LinearLayout xmlns:android="http://schemas.android.com/apk/res/android"
    style="@style/Line"
    android:gravity="center_vertical"
    android:paddingTop="12dp">

    <TextView android:id="@+id/label" style="@style/Share" android:textColor="@color/text" />

    <!-- The rows share this id, so a saved state would give them all the last row's value. -->
    <ProgressBar
        android:id="@+id/bar"
        style="?android:attr/progressBarStyleHorizontal"
        android:layout_width="0dp"
        android:layout_height="10dp"
        android:layout_weight="2.4"
        android:importantForAccessibility="no"
        android:max="1000"
        android:progressDrawable="@drawable/bar"
        android:saveEnabled="false" />

    <TextView
        android:id="@+id/percent"
        style="@style/Share"
        android:layout_weight="0.8"
        android:fontFeatureSettings="tnum"
        android:gravity="end"
        android:textColor="@color/text" />
</LinearLayout>
