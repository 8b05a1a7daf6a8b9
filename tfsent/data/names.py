"""The names that people give their columns, by role."""

import re
import unicodedata
from typing import Any

from tfsent.data.cells import as_text


def _names(names: str) -> set[str]:
    return set(names.split())


SURELY_TEXT = _names("text 文本")
TEXT = SURELY_TEXT | _names(
    "texts texta sentence sentences review reviews reviewtext reviewbody reviewcontent content "
    "contents comment comments commenttext commentcontent body message tweet tweettext phrase "
    "document feedback sentimenttext 评论 評論 评论内容 評論內容 内容 內容 句子 正文 评价 評價 "
    "评价内容 評價內容 文本内容 评论文本 微博内容 微博正文 微博中文内容 评语 留言 短评 点评"
)
LABEL = _names(
    "label labels sentiment polarity sentimentlabel 标签 標籤 標簽 情感 情感倾向 情感傾向 "
    "情感标签 情感极性 极性 倾向 标注"
)
CLASS = _names("class target category emotion tag y 类别 類別 分类 分類 情绪 情緒 评价类型")
RATING = _names("rating star stars score 评分 評分 星级 星級")
ASPECT = _names("aspect aspects aspectterm 方面 方面词 属性词 评价对象")
CATEGORY = _names("aspectcategory 方面类别 评价维度")
MAYBE_ASPECT = _names("term target entity category 属性 屬性 主题 维度")
START, END = _names("start from begin startoffset 起始位置"), _names("end to endoffset 结束位置")
ID = _names("id index idx no qid 序号 序號 编号 編號")
KNOWN = TEXT | LABEL | CLASS | RATING | ASPECT | CATEGORY | ID

COUNT = re.compile(
    r"(votes?|likes?|(?<!ac)(?<!dis)count|retweets?|reposts?|shares|replies|comments|views|page|year|month"
    r"|(?<![分星])[数數量]|[赞讚]|转发|轉發|评论|評論|有用|页码|頁碼)$|^(num|thumbs|helpful|useful)"
)
"""Numbers under such a name are never labels."""
ASIDE = re.compile(
    r"title|summary|subject|headline|name|author|address|location|city|source|reply|response|answer"
    r"|(user|product|item|hotel|shop|store|movie|film|book|app)$|标题|標題|名称|名稱|[片书店户品影]名"
    r"|昵称|暱稱|作者|地址|来源|回[复覆]|(用户|商品|产品|酒店|店铺|商家|电影|景点)$"
)
"""Words under such a name go with a text, and are seldom the text itself."""
_OTHERS = re.compile(
    r"question|query|utterance|intent|topic|type|genre|domain|date|time|description|post|news|input"
    r"|[a-z]+_[a-z_]+|(v|x|col|column|field)\d|问题|意图|主题|类型|日期|时间|描述|.{1,4}(内容|类别|标签)"
)


def name_key(cell: Any) -> str:
    """A column's name without case, punctuation or a remark in brackets."""
    name = unicodedata.normalize("NFKC", as_text(cell)[:80]).casefold()
    return re.sub(r"(?<=\w)\s*\(.*\)|[\W_]", "", name)


def is_usual(name: str) -> bool:
    """Whether columns are often called so, whatever their role."""
    if (key := name_key(name)) in KNOWN or ASIDE.fullmatch(key) or COUNT.fullmatch(key):
        return True
    return bool(_OTHERS.fullmatch(name.casefold()))
