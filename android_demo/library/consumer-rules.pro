# LiteRT's native code finds these by name. The library itself uses no reflection.
-keep class org.tensorflow.lite.** { *; }
-dontwarn org.tensorflow.lite.**
