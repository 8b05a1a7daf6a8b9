<?xml version="1.0" encoding="utf-8"?>
<!-- From Android 15 an app is drawn under the system bars and the keyboard unless it fits them. -->
<FrameLayout xmlns:android="http://schemas.android.com/apk/res/android"
    android:layout_width="match_parent"
    android:layout_height="match_parent"
    android:fitsSystemWindows="true">

    <ScrollView
        android:id="@+id/page"
        android:layout_width="match_parent"
        android:layout_height="match_parent">

        <LinearLayout style="@style/Column" android:padding="16dp">

            <TextView
                style="@style/Line"
                android:text="@string/app_name"
                android:textAppearance="@android:style/TextAppearance.Material.Headline" />

            <TextView android:id="@+id/model" style="@style/Caption" />

            <LinearLayout style="@style/Card">

                <EditText
                    android:id="@+id/text"
                    style="@style/Line"
                    android:background="@null"
                    android:gravity="top|start"
                    android:hint="@string/text_hint"
                    android:imeOptions="flagNoExtractUi"
                    android:inputType="textMultiLine"
                    android:maxLines="6"
                    android:minLines="3" />

                <TextView
                    android:id="@+id/terms"
                    style="@style/Caption"
                    android:ellipsize="end"
                    android:maxLines="4"
                    android:paddingTop="8dp" />

                <EditText
                    android:id="@+id/aspect"
                    style="@style/Line"
                    android:hint="@string/aspect_hint"
                    android:imeOptions="flagNoExtractUi|actionDone"
                    android:inputType="text"
                    android:minHeight="48dp"
                    android:visibility="gone" />
            </LinearLayout>

            <LinearLayout style="@style/Card">

                <LinearLayout style="@style/Line">

                    <TextView
                        android:id="@+id/verdict"
                        style="@style/Share"
                        android:accessibilityLiveRegion="polite"
                        android:textSize="22sp"
                        android:textStyle="bold" />

                    <TextView
                        android:id="@+id/elapsed"
                        style="@style/Caption"
                        android:layout_width="wrap_content" />
                </LinearLayout>

                <LinearLayout android:id="@+id/bars" style="@style/Column" />
            </LinearLayout>

            <LinearLayout style="@style/Card">

                <TextView style="@style/Caption" android:text="@string/samples" />

                <LinearLayout android:id="@+id/samples" style="@style/Column" />
            </LinearLayout>

            <LinearLayout style="@style/Line" android:layout_marginTop="12dp">

                <Button android:id="@+id/open" style="@style/Action" android:text="@string/open" />

                <Button
                    android:id="@+id/benchmark"
                    style="@style/Action"
                    android:text="@string/benchmark" />
            </LinearLayout>

            <ProgressBar
                android:id="@+id/busy"
                style="?android:attr/progressBarStyleHorizontal"
                android:layout_width="match_parent"
                android:layout_height="wrap_content"
                android:indeterminate="true" />

            <TextView android:id="@+id/timing" style="@style/Caption" android:gravity="center" />
        </LinearLayout>
    </ScrollView>
</FrameLayout>
