<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="app_name">tfsent sentiment</string>
    <string name="bundled_model">the bundled model</string>
    <string name="models">Verdict from %1$s. Aspects from %2$s.</string>
    <string name="no_model">no model</string>
    <string name="not_mentioned">Not mentioned</string>
    <string name="text_hint">Type or paste a review</string>
    <string name="aspect_hint">Aspect, such as service</string>
    <string name="type_text">Waiting for text</string>
    <string name="type_aspect">Name an aspect</string>
    <string name="unsure">Unsure</string>
    <string name="no_label">No label</string>
    <string name="no_terms">No aspects found</string>
    <string name="first_terms">The first %1$d aspects of %2$d:</string>
    <string name="samples">Tap a sample</string>
    <string name="open">Open a .tflite</string>
    <string name="benchmark">Benchmark</string>
    <string name="timing">On this device: p50 %1$.3f ms, p95 %2$.3f ms (calls: %3$d)</string>
    <string name="elapsed">%1$.2f ms</string>
    <string name="failed">That did not work. %1$s</string>
    <string name="percent" translatable="false">%1$.1f%%</string>
    <string name="aspect_sample" translatable="false">[%1$s] %2$s</string>
    <string-array name="sentiments">
        <item>Negative</item>
        <item>Neutral</item>
        <item>Positive</item>
    </string-array>
    <string-array name="samples" translatable="false">
        <item>房间很干净，前台也很热情，下次还来。</item>
        <item>房间很干净，但是隔音太差。</item>
        <item>Great food, slow service.</item>
        <item>等了两个小时才送到，菜都凉了。</item>
        <item>会议改到周三下午三点。</item>
        <item>包装一般，不过味道真的不差。</item>
        <item>這家店的服務太糟糕了😡</item>
    </string-array>
    <string-array name="aspect_samples" translatable="false">
        <item>屏幕|屏幕很清晰，但是电池不耐用。</item>
        <item>电池|屏幕很清晰，但是电池不耐用。</item>
        <item>food|The food was great but the service was slow.</item>
        <item>service|The food was great but the service was slow.</item>
    </string-array>
</resources>
