<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="app_name">tfsent 情感分析</string>
    <string name="bundled_model">内置模型</string>
    <string name="models">整体判断：%1$s；评价对象：%2$s</string>
    <string name="no_model">无模型</string>
    <string name="not_mentioned">未提及</string>
    <string name="text_hint">输入或粘贴一条评论</string>
    <string name="aspect_hint">评价对象，例如“服务”</string>
    <string name="type_text">等待输入</string>
    <string name="type_aspect">请填写评价对象</string>
    <string name="unsure">无法判断</string>
    <string name="no_label">没有标签</string>
    <string name="no_terms">没有找到评价对象</string>
    <string name="first_terms">共 %2$d 个评价对象，前 %1$d 个：</string>
    <string name="samples">点一条例句试试</string>
    <string name="open">打开 .tflite 模型</string>
    <string name="benchmark">测速</string>
    <string name="timing">本机：p50 %1$.3f 毫秒，p95 %2$.3f 毫秒（共 %3$d 次）</string>
    <string name="elapsed">%1$.2f 毫秒</string>
    <string name="failed">操作失败。%1$s</string>
    <string-array name="sentiments">
        <item>负面</item>
        <item>中性</item>
        <item>正面</item>
    </string-array>
</resources>
