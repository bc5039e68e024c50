"""Rewrites the English and Chinese ways to say a party, a day or a time into the few that are read."""

import re
import unicodedata
from collections.abc import Callable

import number_parser
from rapidfuzz.distance import OSA

Rewrites = list[tuple[str, str | Callable[[re.Match[str]], str]]]

_DIGITS = {digit: number for number, digit in enumerate("零一二三四五六七八九")} | {"两": 2, "俩": 2, "仨": 3}
_SIMPLIFIED = str.maketrans(
    "訂預約禮週點個號後兩倆們帶鐘時間嗎對確認沒錯換謝這裡廳麼樣價務環薦貴車幾過遲",
    "订预约礼周点个号后两俩们带钟时间吗对确认没错换谢这里厅么样价务环荐贵车几过迟",
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_RELATIVE = (
    r"wife|husband|partner|girlfriend|boyfriend|gf|bf|mum|mom|mother|dad|father|son|daughter|sister|brother"
    r"|grandma|grandpa|grandad|granny|gran|nan|grand(?:mother|father|son|daughter)|aunt|uncle|cousin|niece"
    r"|nephew|mate|boss"
)
_CHINESE_RELATIVE = "老婆|老公|太太|先生|[男女]?朋友|[爸妈]+|儿子|女儿"
_AMOUNT = r"\b(?P<number>\d{1,3}) ?(?P<unit>[mhdw])(?:in|inute|r|our|ay|eek)s?\b"
LEAVES = (
    r"(?:\w+ )?(?:(?:can'?t|cannot|won't|isn'?t|aren'?t|not|no longer) (?:be )?(?:com|make|join)"
    r"|(?:dropped|pulled) out|cancelled)"
)
_OTHER = (
    rf"child(?:ren)?|bab(?:y|ies)|(?:kid|toddler|infant|teen|teenager|friend|colleague|other|{_RELATIVE})s?"
)
# "2 of us are vegan" is no party of two, though "2 of us are coming" is.
_SAID_OF_SOME = (
    r"(?:is|are|has|have|needs?|uses?|eats?|(?:can|do|does)n?'?t eat)\b"
    r"(?! (?:not |now )?(?:com|join|going|din|eating|dropped|pulled|cancelled|an? table))"
)
DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_HOUR = r"\d\d?(?:[:.]\d\d)?(?: ?[ap]m)?"
_OTHER_EVENT = r"show|film|movie|play|theatre|theater|cinema|concert|gig|match|game|train|flight|meeting|taxi"


def _ordinal(match: re.Match[str]) -> str:
    number = number_parser.parse_ordinal(match[0], "en")
    return f"{number}th" if number else match[0]


def _cardinals(match: re.Match[str]) -> str:
    """The parser drops the spaces at the end of a text."""
    words = match[0].rstrip(" -")
    return f"{number_parser.parse(words, 'en')}{match[0][len(words) :]}"


def _chinese_number(match: re.Match[str]) -> str:
    tens, has_ten, units = match[0].rpartition("十")
    return str((10 * _DIGITS.get(tens, 1) if has_ten else 0) + _DIGITS.get(units, 0))


def _chinese_weekday(match: re.Match[str]) -> str:
    name = _WEEKDAYS["一二三四五六日".index(match[2].replace("天", "日"))]
    return {"下": f" next week next {name} ", "上": f" last {name} "}.get(match[1], f" {name} ")


def _weekday(match: re.Match[str]) -> str:
    """Spell out "fri", and correct "saterday"."""
    word = match[0]
    if len(word) < 6:
        return next(day for day in _WEEKDAYS if day.startswith(word[:3]))
    nearest = min(_WEEKDAYS, key=lambda day: OSA.distance(word, day))
    return nearest if OSA.distance(word, nearest) <= len(nearest) // 4 and word != "sundae" else word


def _minutes_from_hour(match: re.Match[str]) -> str:
    """ "20 to 8" gives "7:40"."""
    minutes, hour = int(match["minutes"]), int(match["hour"])
    return f" {hour - 1 or 12}:{60 - minutes} " if match["to"] else f" {hour}:{minutes:02} "


def _shift(match: re.Match[str]) -> str:
    """ "Half an hour earlier" gives "shift -30 minutes"."""
    minutes = int(match["number"]) * {"m": 1, "h": 60, "d": 24 * 60, "w": 7 * 24 * 60}[match["unit"]]
    return f" shift {-minutes if re.search('earl|forward', match[0]) else minutes:+} minutes "


# In order: a later pattern sees what the earlier ones wrote.
_CHINESE: Rewrites = [
    (r"(?<![周期拜])一下(?!午)", " "),  # "订一下周六" is for this Saturday
    (r"(?:早上|上午|中午|晚上)好(?![吗不])", " "),
    (r"(?:([上下])个?)?(?:周|星期|礼拜)([一二三四五六日天])", _chinese_weekday),
    (
        r"一[张桌起共些家直定]|一个(?=[位桌座包])|(?<=[早晚迟快静])一点(?![半钟])|(?<![点二三四五差])十分",
        " ",
    ),
    (r"第[一二三][家个]", " "),
    (r"[两三四五六七八](?=[三四五六七八九][个位人])", ""),  # "五六个" is five or six
    (r"[二三四五]?十[一二三四五六七八九]?|[零一二两俩仨三四五六七八九]", _chinese_number),
    (r"半个?(?:小时|钟头)", "30分钟"),
    (r"(?:提前|提?早)(\d+)个?(?=小时|分钟|天)", r" earlier by \1"),
    (r"(?:推迟|延后|推后|晚|迟)(\d+)个?(?=小时|分钟|天)", r" later by \1"),
    (r"(\d+)个?(小时|分钟)[之以]?后", r" in \1\2"),
    (r"个?小时", " hours "),
    (r"分钟", " minutes "),
    (r"(?<=\d)天", " days "),
    (r"\d+岁", " "),
    (r"不是[^,。]*?(?:,|(?=而?是))", " "),
    (r"(\d+)月(\d+)[日号]?", r" \2/\1 "),
    (r"(\d+)[日号]", r" \1th "),
    (r"下个?月", " next month "),
    (r"大后天", " in 3 days "),
    (r"后天", " in 2 days "),
    (r"现在就|马上", " asap "),
    (r"今晚", " tonight "),
    (r"明晚", " tomorrow evening "),
    (r"今天", " today "),
    (r"明天", " tomorrow "),
    (r"昨[天晚]|前天", " yesterday "),
    (r"明早", " tomorrow morning "),
    (r"早上|上午|早餐", " morning "),
    (r"中午|午[饭餐]", " lunch "),
    (r"晚[上饭餐]", " evening "),
    (r"凌晨(\d+)点", r" \1am "),
    (r"(\d+)点半", r" \1:30 "),
    (r"差1刻", "差15分"),
    (r"(\d+)点差(\d\d?)(?:分| minutes )?", r"差\2分\1点"),
    (r"(?P<to>差)(?P<minutes>\d\d?)(?:分| minutes )(?P<hour>\d+)点", _minutes_from_hour),
    (r"(\d+)点([13])刻", lambda match: f" {match[1]}:{15 * int(match[2])} "),
    (r"(\d+)点(\d\d)(?![个位人])分?", r" \1:\2 "),
    (r"(\d+)点", r" \1:00 "),
    (r"(?:再?加|多)了?(\d+)[个位]?人?", r" \1 more "),
    (r"[少减]了?(\d+)[个位]?人?", r" \1 fewer "),
    (r"(\d+)[个位名]?(?:大人|成人|大)", r" \1 adults "),
    (r"(\d+)[个位名]?(?:小孩|孩子|儿童|小朋友|宝宝|朋友|同事|小)", r" \1 others "),
    (r"(?<=[和跟带])我?(?:爸妈|父母|爸爸妈妈)", " 2 others "),
    (rf"(?<=[和跟带])我?(?:{_CHINESE_RELATIVE})", " 1 others "),
    (rf"(?:{_CHINESE_RELATIVE})(?:不来|不去|来不|去不)了", " 1 fewer "),
    (r"(\d+) ?(?:个?人|[个位口])|(?<=我们)(\d+)(?![\d:])", r" \1\2 people "),
    (r"或者?|还是(?= \w)", " or "),
    (r"[和跟带加]", " and "),
    (r"我(?= and)", " me"),
    (r"人数\D{0,3}(\d+)", r" \1 people "),
    (r"时间", " time "),
    (r"改[成为到]", " make it "),
    (r"[、。]", ","),
    (r"[\u4e00-\u9fff]+", " "),
]
_ENGLISH: Rewrites = [
    (
        r"\bgood (?:morning|evening|night)\b|^(?:morning|evening)[,!] (?!\d|at |around |about )",
        " ",
    ),  # no meal
    (r"\b(\w+)'s (?=coming|joining|not |no good|too (?:early|late))", r"\1 is "),
    (r"'s (?=dropped|pulled|cancelled)", " has "),
    (r"\b(that|this|which|the \w+|another|a \w+) one\b(?! more| extra)", r"\1 place"),
    (r"\bone (?:sec|second|moment|minute|question|thing|more (?:thing|question))\b", " "),
    # "First" to "third" stay words, as they mostly count other things than days: "the second place".
    (r"\b(?:(?:twenty|thirty)[ -](?:first|second|third|[a-z]+th)|[a-z]+th)\b", _ordinal),
    (r"\b(?:(?!first|second|third)[a-z]+\b[ -]?)+", _cardinals),
    # Phone numbers, ages, and counts of part of the party.
    (r"(?<![\d:./-])\+?\d{3,}(?:[ -]?\d{3,})+\d*|\bage[ds] \d+(?:(?:,| and| &) \d+)*", " "),
    (r"\b(?:a|my|our) \d+[ -](?:year|yr|month)s?[ -]old\b", "a child"),
    (
        rf"\b(?:{_OTHER}|he|she)(?: is|'s| are| turns)(?: only| turning)? \d\d?(?: and \d\d?)?\b(?![:.]\d)",
        " ",
    ),
    (rf"\b(?:my|his|her|(?:{_OTHER})'s) \d\d?(?:st|nd|rd|th)\b|\b\d+ ?(?:%|percent)|[£$€]\d+", " "),
    (rf"\b\d+ of (?:us|the \w+) (?={_SAID_OF_SOME})", " "),
    (r"\ba fortnight\b", "2 weeks"),
    (r"\bhalf an hour\b|\bhalf hour\b", "30 minutes"),
    (r"\ban? (?=hour|day|week)", "1 "),
    (r"\b(?:right now|asap|as soon as possible|straight away)\b|^now$", "in 15 minutes"),
    (rf"{_AMOUNT} (?:later|earlier)\b", _shift),
    (rf"\b(?:later|earlier|back|forward|delay(?: it)?) (?:by )?{_AMOUNT}", _shift),
    (rf"(?:\bfor )?{_AMOUNT} late\b|\bfor \d+ hours\b", " "),
    (r"\b1 week (?:on |from )?(?=\w+day|tomorrow)", "shift +10080 minutes "),
    (r"\bchristmas eve\b", "24 december"),
    (r"\bchristmas day\b", "25 december"),
    (r"\bnew year'?s eve\b", "31 december"),
    (r"\bvalentine'?s(?: day)?\b", "14 february"),
    (r"\b(?:the )?day after tomorrow\b", "in 2 days"),
    (r"\bthe (?:day after|next day)\b", "shift +1440 minutes"),
    (r"\bthe day before\b", "shift -1440 minutes"),
    (r"\b(?:tonight|tonite|2nite|this evening)\b", "today evening"),
    (r"\bthis (?:afternoon|lunchtime)\b", "today"),
    (r"\b(?:tmrw?|tomorow|tommorr?ow|tomoz|2moro)\b", "tomorrow"),
    (r"(?<!the )(?<!be )\b(?:mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)\b|\b[mtwfs][a-z]{5,9}\b", _weekday),
    (rf"\b({DAY}|tomorrow) week\b|\b({DAY}) after next\b", r"shift +10080 minutes \1\2"),
    (rf"\bthe (?:{DAY}|week) after\b|\bthe following (?:{DAY}|week)\b", "shift +10080 minutes"),
    (rf"\b(?:postpone|move|push)\D*next week\b(?!.*{DAY})(?<!day next week)", "shift +10080 minutes"),
    (r"\b(?:noon|midday)\b", "12:00"),
    (r"\bmidnight\b", "00:00"),
    (r"\b(1\d|2[0-3]) ?(?:h|hrs)\b", r"\1:00"),
    (r"\bhalf (?:past )?(\d\d?)\b", r"\1:30"),
    (r"\b(?:a )?quarter (?=past|after|to)", "15 minutes "),
    # "10 to 7" is a time, and "5 to 6 people" and "from 10 to 7" are not.
    (
        r"(?<!from )(?<![\d:.])\b(?P<minutes>5(?! to)|[12][05]) (?:min\w* )?(?:past|after|(?P<to>to)) "
        r"(?P<hour>1[0-2]|\d)(?![\d:.]| people| of us| guests| adults)",
        _minutes_from_hour,
    ),
    (r"(?<![\d:./-])\b(\d|1\d|2[0-3])[ ,]?(00|15|30|45)(?=\b|[ap]m)(?!th| people)", r"\1:\2"),
    (r"\b(\d\d?) (?=in the (?:morning|afternoon|evening))", r"\1:00 "),
    # The times of the evening's other plans.
    (
        rf"\b(?:{_OTHER_EVENT})(?: (?!table|book)[a-z']+){{0,3}} at {_HOUR}|\b{_HOUR} (?:{_OTHER_EVENT})\b",
        " ",
    ),
    (rf"\b(?:leave|leaving|out|done|finished|gone) (?:by|at|before) {_HOUR}", " "),
    # Of two days or times, the first is taken. Of two sizes of party, the larger.
    (r"\bbetween \d+ and (?=\d+ (?:people|of us|guests|adults))", ""),
    (rf"^from ({_HOUR}) (?:to|till|until) {_HOUR}", r"at \1"),
    (r"^\d+,? (?:no|sorry|no,? wait),? (\d+)$", r"\1"),
    (r"(?<![\d/-])(\d+) ?(?:-|or|to) ?(\d+) (?=people|of us|guests|adults)", r"\2 "),
    (r"\bbetween (\d[\d:.]*(?: ?[ap]m)?) and \d[\d:.]*(?: ?[ap]m)?", r"at \1"),
    (rf"(\d[:.]\d\d(?: ?[ap]m)?|\d ?[ap]m) ?(?:-|till|until) ?{_HOUR}", r"\1"),
    (r"\b(\d\d?) ?(?:-|till|until) ?\d\d?(?:[:.]\d\d)? ?([ap]m)", r"\1\2"),
    (r"(\w+day|tomorrow) +or +(?:maybe )?(?:\w+day|tomorrow|in 2 days)", r"\1"),
    (r"(\d(?: ?[ap]m)?) +or +\d[\d:.]*(?: ?[ap]m)?", r"\1"),
    (r"(\w+day|tomorrow|evening) (\d\d?) (?=for \d)", r"\1 at \2 "),
    (rf"\b(\d+) (?:of (?:us|\w+ party|\w+ group)|people|person|guests?) (?={LEAVES})", r"\1 others "),
    (
        r"\b(?:party|numbers?|group)(?: size:?|:|(?: size)? (?:to|is|of)) (\d+)\b(?! ?[ap]m|:| people)",
        r"party of \1",
    ),
    (r"\b(?:we're|we are)(?: now)? (?:down|up) to\b", "we are"),
    (r"\b(?:fit|squeeze) (?:in )?(\d+)\b(?! ?[ap]m|:| people| of us)", r"\1 people"),
    (r"\bminus (\d+)\b", r"\1 fewer"),
    (r"\b(?:on my own|by myself|alone|solo)\b", "just me"),
    (
        r"(?:^|(?<=, )|(?<=and ))(?!we\b|i\b|you\b|they\b|and\b)[a-z]+ (?=(?:can'?t|cannot|isn'?t) com)",
        "1 others ",
    ),
    (r"&| n |\+(?!\d+ minutes)", " and "),
    (r"\b(?:a couple|both)(?: of us| of people)?\b", "2 people"),
    (r"\b(\d+) couples\b", lambda match: f"{2 * int(match[1])} people"),
    (r"\b(?:add|another) (\d+)\b(?! more| high| ?[ap]m|:)|^(?:plus| ?and) +(\d+)$", r"\1\2 more"),
    (r"\b(?:add|another) (?:a |an extra )?(?:person|guest|adult)\b", "1 more"),
    (r"\b(me +(?:and|plus) +\d+)(?=$|,| at| on| for)", r"\1 others"),
    (r"\b(?:a )?dozen\b", "12"),
    (rf"^(?:\w+ )?(\d) (?={LEAVES})", r"\1 others "),
    (r"\b(\d+) ?(?:persons?|guests?|diners?|ppl|pax|covers|seats|of us|in total)\b", r"\1 people"),
    (r"\b\d+ people,? (?:or |maybe |possibly |perhaps )+(\d+)\W*$", r"\1 people"),
    (r"\b(\d+) (?:adult|grown[ -]?ups?)\b", r"\1 adults"),
    (r"\ban adult\b", "1 adults"),
    (rf"\b(\d+) (?:small |little |young )?(?:{_OTHER})\b", r"\1 others"),
    (
        rf"\b(?:my|our|his|her) (?:{_RELATIVE}|friend|baby)\b(?!'s)|\ba (?:baby|child|kid|toddler|friend)\b"
        rf"|(?:(?<=plus )|(?<=and ))(?:{_RELATIVE})\b(?!'s)",
        "1 others",
    ),
    (r"\b(?:my|our) parents\b(?!')", "2 others"),
    (r"\b(?:my|our) (?=\d)", ""),
    (r"\bmyself\b|(?<=and )i\b(?! ?(?:'|want|need|would|will))", "me"),
    (r"\s+", " "),
    (r" ,", ","),
]


def tidied(text: str) -> str:
    """In lower case, with plain punctuation, and with the Chinese words that are read in simplified form."""
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'").translate(_SIMPLIFIED).strip()
    return re.sub(
        "(?<=预)定|(?<![确一决肯])定(?=[个位座桌]|1|一[个下张桌])", "订", text
    )  # both spellings are common


def in_plain_english(text: str) -> str:
    """ "明晚七点半" and "half seven tomorrow evening" both come out with "tomorrow evening" and "7:30"."""
    text = tidied(text)
    for pattern, replacement in [*_CHINESE, *_ENGLISH]:
        text = re.sub(pattern, replacement, text)
    return text.strip()
