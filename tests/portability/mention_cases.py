"""Texts and terms that try each part of the rule for mentions, and for joining windows' terms."""

import random

from tfsent.runtime.mentions import mentions

VARIANTS = [
    ("The ROOMS were fine+", "room"),
    ("The room's fine+", "Rooms"),
    ("A bathroom-", "room"),
    ("Batteries die-, movies don’t", "battery"),
    ("Two movies+", "movie"),
    ("Glasses, dishes, boxes, tomatoes, shoes", "glass dish box tomato shoe"),
    ("Knives-", "knife"),
    ("The news", "new"),
    ("Ｗｉ－Ｆｉ+", "wifi"),
    ("CAFÉ and cafe\u0301", "cafe"),
    ("ΟΔΟΣ", "οδος"),
    ("ﬁsh ﷺ fish", "FISH"),
    ("ser\xadvi\u200bce", "service"),
    ("😀房間很好", "房间"),
    ("房间很好", "房間"),
    ("㑮", "𫝈"),
    ("iPhone15", "iphone"),
    ("iPhone 150", "iphone 15"),
    ("a\u2028b", "\u2028"),
    ("😀😁", "😁"),
    ("Anything", " - "),
    ("Anything", ""),
]
WORDS = ["房间", "房間", "电池", "屏幕", "Food", "foods", "Service", "好", "差", "+", "-"]
WORDS += ["😀", "𠮷", " ", " ", "，", "其他其他其他"]
ASKED = ["房间", "间", "food", "services", "电池 屏幕"]


def long_texts(width):
    """Repeated terms among emoji, at every distance from the edges of several windows."""
    rng = random.Random(0)
    texts = ["".join(rng.choices(WORDS, k=rng.randrange(1, 2 * width))) for _ in range(20)]
    return [*texts, "房间好" + " " * 3 * width + "房间差差"]


def mention_cases(width):
    cases = VARIANTS + [(text, ASKED[at % len(ASKED)]) for at, text in enumerate(long_texts(width))]
    # The same again, far from the middle of a long text, so that a wrong place shows in the scores.
    found = [(text, term) for text, term in VARIANTS if mentions(text, term)]
    return cases + [("😀 " * width + text + " 好" * width, term) for text, term in found]
