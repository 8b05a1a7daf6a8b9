<?xml version="1.0" encoding="utf-8"?>
<vector xmlns:android="http://schemas.android.com/apk/res/android"
    android:width="48dp"
    android:height="48dp"
    android:viewportWidth="48"
    android:viewportHeight="48">
    <path android:fillColor="#3558C8" android:pathData="M24,2a22,22 0,1 0,0 44a22,22 0,1 0,0 -44z" />
    <path
        android:pathData="M17,18v3M31,18v3M15,29q9,9 18,0"
        android:strokeColor="#FFFFFF"
        android:strokeLineCap="round"
        android:strokeWidth="3.5" />
</vector>
