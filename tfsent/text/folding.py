"""Which characters count as the same: width, case, accents, script and invisible marks."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import chain

# Controls, format characters and combining marks, which include the variation selectors.
_INVISIBLE_CATEGORIES = {"Cc", "Cf", "Me"}
_INVISIBLE_RANGES = (range(0x300, 0x370), range(0xFE00, 0xFE10), range(0x1F3FB, 0x1F400))
_SELECTOR_SUPPLEMENT = range(0xE0100, 0xE01F0)
# Every-day forms that OpenCC leaves alone because they are also simplified characters.
_REGIONAL = {"著": "着", "妳": "你", "祂": "他", "牠": "它"}
_HAN = re.compile("[\u3400-\u9fff]")
# People leave them out as often as not, so "don't" is read as "dont".
_APOSTROPHES = "'’‘`´ʼ"


@cache
def fold_table() -> dict[str, str]:
    """Each character that changes, to its plain form, to a space, or to nothing."""
    table = dict(_plain_forms())
    table.update(_simplified_forms())
    table.update(_REGIONAL | dict.fromkeys(_APOSTROPHES, ""))
    for char, target in table.items():
        for _ in range(3):  # A compatibility form may lead to a traditional one.
            target = table.get(target, target)
        table[char] = target
    return {char: target for char, target in table.items() if char != target}


def is_letter(char: str) -> bool:
    """Letters of cased alphabets and digits join into words; other characters stand alone."""
    return "0" <= char <= "9" or (char < "\u2e00" and char.islower() and char.isalpha())


def is_punctuation(unit: str) -> bool:
    return unicodedata.category(unit[0]).startswith("P")


def is_han(unit: str) -> bool:
    return bool(_HAN.match(unit))


def is_chinese(text: str) -> bool:
    return 4 * len(_HAN.findall(text)) > len(text)


def _plain_forms() -> Iterator[tuple[str, str]]:
    for code in chain(*_INVISIBLE_RANGES, _SELECTOR_SUPPLEMENT):
        yield chr(code), ""
    for char in map(chr, chain(range(0x3400), range(0xA000, 0x20000), range(0x2F800, 0x2FA20))):
        category = unicodedata.category(char)
        if char.isspace():
            yield char, " "
        elif category in _INVISIBLE_CATEGORIES:
            yield char, ""
        elif category not in ("Cn", "Co", "Cs", "Mn"):
            plain = unicodedata.normalize("NFKC", char).lower()
            bare = unicodedata.normalize("NFD", plain)[0]
            if bare.isascii() and bare.isalpha() and len(unicodedata.normalize("NFKC", char)) == 1:
                plain = bare
            if len(plain) == 1 and plain != char:
                yield char, plain
    for code in range(0xE0000, 0xE0080):  # The tags that spell regional flags.
        yield chr(code), ""


def _simplified_forms() -> Iterator[tuple[str, str]]:
    from opencc import OpenCC

    han = [chr(code) for code in range(0x3400, 0xA000)]
    # A line each, so that OpenCC's phrase rules cannot apply. The standard table wins.
    for region in ("hk2s", "tw2s", "t2s"):
        for char, simple in zip(han, OpenCC(region).convert("\n".join(han)).split(), strict=True):
            already_simple = region != "t2s" and char.encode("gb2312", "ignore")
            if len(simple) == 1 and simple != char and not already_simple:
                yield char, simple
