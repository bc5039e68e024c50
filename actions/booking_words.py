"""Rewrites the English and Chinese ways to say a party, a day or a time into the few that are read."""

import re
from collections.abc import Callable

Rewrites = list[tuple[str, str | Callable[[re.Match[str]], str]]]

_ENGLISH_NUMBERS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
_NUMBERS = {word: number for number, word in enumerate(_ENGLISH_NUMBERS.split(), 1)}
_NUMBERS |= {"thirty": 30, "forty": 40, "fifty": 50}
_DIGITS = {digit: number for number, digit in enumerate("零一二三四五六七八九")} | {"两": 2, "兩": 2, "俩": 2}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_RELATIVE = r"wife|husband|partner|girlfriend|boyfriend|mum|mom|mother|dad|father|son|daughter|sister|brother"
_OTHER = r"kids?|child(?:ren)?|bab(?:y|ies)|toddlers?|infants?|teens?|teenagers?|friends?|colleagues?|others?"


def _chinese_number(match: re.Match[str]) -> str:
    tens, has_ten, units = match[0].rpartition("十")
    return str((10 * _DIGITS.get(tens, 1) if has_ten else 0) + _DIGITS.get(units, 0))


def _chinese_weekday(match: re.Match[str]) -> str:
    name = _WEEKDAYS["一二三四五六日".index(match[2].replace("天", "日"))]
    return f" next week next {name} " if match[1] else f" {name} "


# In order: a later pattern sees what the earlier ones wrote.
_CHINESE: Rewrites = [
    (r"(下个?)?(?:周|週|星期|礼拜)([一二三四五六日天])", _chinese_weekday),
    (r"一[下张桌起共些]|一个(?=[位桌座包])|[0-9一两]个(?=小时|钟)", " "),
    (r"[二三四五]?十[一二三四五六七八九]?|[零一二两兩俩三四五六七八九]", _chinese_number),
    (r"不是[^,。]*?(?:,|(?=而?是))", " "),
    (r"(\d+)月(\d+)[日号號]?", r" \2/\1 "),
    (r"(\d+)[日号號]", r" \1th "),
    (r"大[后後]天", " in 3 days "),
    (r"[后後]天", " in 2 days "),
    (r"今晚", " tonight "),
    (r"明晚", " tomorrow evening "),
    (r"今天", " today "),
    (r"明天", " tomorrow "),
    (r"昨天", " yesterday "),
    (r"早上|上午", " morning "),
    (r"晚上", " evening "),
    (r"(\d+)[点點]半", r" \1:30 "),
    (r"(\d+)[点點]([13])刻", lambda match: f" {match[1]}:{15 * int(match[2])} "),
    (r"(\d+)[点點](\d\d)(?![个個位人])分?", r" \1:\2 "),
    (r"(\d+)[点點]", r" \1:00 "),
    (r"(?:再?加|多)(\d+)[个個位]?人?", r" \1 more "),
    (r"少(\d+)[个個位]?人?", r" \1 fewer "),
    (r"(\d+)[个個位名]?(?:大人|成人|大)", r" \1 adults "),
    (r"(\d+)[个個位名]?(?:小孩|孩子|儿童|小朋友|宝宝|朋友|小)", r" \1 others "),
    (r"(\d+) ?(?:[个個]?人|[个個位])", r" \1 people "),
    (r"[和跟带加]", " and "),
    (r"我(?= and)", " me"),
    (r"改[成为到]", " make it "),
    (r"[、。]", ","),
    (r"[\u4e00-\u9fff]+", " "),
]
_ENGLISH: Rewrites = [
    (rf"\b({'|'.join(_NUMBERS)})\b", lambda match: str(_NUMBERS[match[1]])),
    (r"\b([2-5])0[ -]([1-9])\b(?! ?[ap]m|:)", r"\1\2"),
    (r"\b(?:the )?day after tomorrow\b", "in 2 days"),
    (r"\bin a week\b", "in 7 days"),
    (r"\b(?:tonight|tonite|this evening)\b", "today evening"),
    (r"\bthis (?:afternoon|lunchtime)\b", "today"),
    (r"\b(?:tmrw?|tomorow|tommorr?ow|tomoz|2moro)\b", "tomorrow"),
    (r"\b(mon|tue|wed|thu|fri|sat|sun)(?:s|rs?)?\b", lambda m: next(d for d in _WEEKDAYS if d[:3] == m[1])),
    (r"\b(?:noon|midday)\b", "12:00"),
    (r"\bhalf (?:past )?(\d\d?)\b", r"\1:30"),
    (r"\b(?:a )?quarter past (\d\d?)\b", r"\1:15"),
    (r"\b(?:a )?quarter to (\d\d?)\b", lambda match: f"{int(match[1]) - 1 or 12}:45"),
    (r"(?<![\d:./-])\b(\d|1\d|2[0-3]) ?(00|15|30|45)(?=\b|[ap]m)(?!th| people)", r"\1:\2"),
    (r"\b(\d\d?) (?=in the (?:morning|afternoon|evening))", r"\1:00 "),
    (r"&|\+", " and "),
    (r"\b(?:a couple|both)(?: of us| of people)?\b", "2 people"),
    (r"\b(?:a )?dozen\b", "12"),
    (r"\b(\d+) ?(?:persons?|guests?|diners?|ppl|pax|covers|seats|of us|in total)\b", r"\1 people"),
    (r"\b(?:1|an) adult\b|\b1 grown-?up\b", "1 adults"),
    (rf"\b(\d+) (?:small |little |young )?(?:{_OTHER})\b", r"\1 others"),
    (
        rf"\b(?:my|our) (?:{_RELATIVE}|friend|baby)\b(?!'s)|\ba (?:baby|child|kid|toddler|friend)\b",
        "1 others",
    ),
    (r"\b(?:my|our) parents\b(?!')", "2 others"),
    (r"\b(?:my|our) (?=\d)", ""),
    (r"\bmyself\b|(?<=and )i\b(?! ?(?:'|want|need|would|will))", "me"),
    (r"\s+", " "),
    (r" ,", ","),
]


def in_plain_english(text: str) -> str:
    """ "明晚七点半" and "half seven tomorrow evening" both come out with "tomorrow evening" and "7:30"."""
    for pattern, replacement in [*_CHINESE, *_ENGLISH]:
        text = re.sub(pattern, replacement, text)
    return text.strip()
