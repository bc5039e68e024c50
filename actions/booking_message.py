"""What a message does to a booking: gives details, asks something, agrees, or calls it off.

NLU gives a message one intent, and people often do several things in one. These patterns tell them apart.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from actions.booking_details import read_details
from actions.booking_words import tidied

MOST_CHARACTERS = 500

_SENTENCE_END = re.compile(r"(?<=[!?;。！？；\n])|(?<=\.)\s")
_CLAUSE_END = re.compile(r"(?<=[,，])|\s(?=(?:and|but|also|btw) (?:is|are|does|do they|how|what)\b)")
_QUESTION = re.compile(
    r"^(?:(?:and|but|also|btw|oh|ok|okay|so|wait|first|actually|hm+|yes)\W+)*"
    r"(?:is|are|does|did|do (?:they|you|i|we)|will|how|what'?s?|which|why(?! not)|where|when|any|tell me)\b"
    r"|怎么样|如何|吗|呢|哪|几[点位个]|什么|推荐|(.)不\1"
)
# A question such as "how about Friday?" or "is 8pm ok?" can be an answer.
_PROPOSAL = re.compile(
    r"\b(?:how|what) about\b|\bhow(?:'s| is) (?:\w+day|tomorrow|\d)|\b(?:ok|okay|alright) if we(?: are|'re)"
    r"|\bany ?time\b|\binstead\b|\b(?:ok|okay|alright|possible|available|work|free)\W*$"
    r"|\b(?:a table|tables|anything|space|room|availability|chance)\b|[订改换]|可以|行吗|有位"
    r"|\b(?:can|could|may|will) (?:\w+ ){1,2}(?:do|come|go|have|get|make|move|push|change|switch|add|say)\b"
)
_FILLER = re.compile(
    r"\b(?:i|we|us|me|a|an|the|at|for|on|in|to|of|please|pls|book|booking|reserve|table|like|want|would|can"
    r"|could|you|do|go|try|make|it|is|that|then|actually|instead|no|not|yes|ok|sorry|let'?s|how|what|about"
    r"|maybe|oh|wait|hm+|i'd|we'd)(?![\w'])|[去要吧是那就还呢的]|\W"
)
_NO_TABLE = r"(?:taxi|cab|uber|hotel|flight|train|tickets?|take-?away|take-?out|delivery)\b"
_WANTS_A_TABLE = re.compile(
    r"(?:^|[,.!] |\b(?:please|pls|(?:can|could) (?:i|you|u|we)|to|wanna|let'?s|and|also|just|now) )"
    rf"(?:book|rebook|reserve)\b(?!(?: me| us)?(?: an?| the)? {_NO_TABLE})"
    r"|\btable for (?!me\b)|\bsame again\b"
    r"|\b(?:make|like|need|want|get|have|got|chance of|there) "
    r"(?:us |me )?an?(?:other)? (?:booking|reservation|table)\b"
    r"|\b(?:fit|squeeze) (?:us|me|\w+(?: of us| people)?) in\b"
    r"|(?<![消不改的])(?<![消的]预)(?:订(?![的了过])|预约)|有(?:没有)?空?(?:位[子置]|座位|空位)"
)
_NEED_TO_BOOK = re.compile(
    r"\b(?:(?:do|will) (?:i|we|you) (?:need|have) to|should (?:i|we)) book|需要预?订.*吗"
)
_CORRECTION = re.compile(
    r"\b(?:actually|instead|change|switch|move|push|rather|make (?:it|that)|meant|add|oops|amend|modify"
    r"|reschedule|earlier|later|(?:can|could) (?:we|i) (?:do|come|go)|how about|be better|prefer"
    r"|too (?:early|late))\b"
    r"|[改换加]|推迟|提前|[早晚]一点"
)
_ANOTHER = re.compile(r"\b(?:another|second|new|also|as well|too|same again)\b|再订|另外|也")
_PAST = re.compile(r"\b(?:was|were|had|ate|went|came|waited|got|yesterday|last|ago)\b|昨|上次|等了")
_AGREEMENT = re.compile(
    r"\b(?:y|ya|ye|yh|yes+|yeah?|yeh|yep|yup|aye|oke?y|okay|ok|kk?|sure|definitely|certainly|indeed"
    r"|fab|sweet|grand|gd|nice|ideal|bang on|that(?:'?s| is) (?:it|the one)"
    r"|correct|confirm(?:ed)?|right|alright|exactly|works"
    r"|absolutely|perfect|great|good|fine|lovely|brilliant|splendid|wonderful|excellent|awesome|super|cool"
    r"|spot on|will do|go on|go ahead|go for it|why not|do|book|note)\b"
    r"|[👍👌✅好对行嗯]|是的?|确[认定]|可以|没(?:错|问题)|就这[样么]|订吧"
)
_BESIDE_AGREEMENT = re.compile(
    r"\b(?:please|pls|that'?s?|it'?s?|is|all|sounds|looks|you|very|much|so|then|now|for|me|us|to|the|table|at"
    r"|on|and|i|bye|see|by|thing|thanks?|thx|cheers|ta|quite|stuff|mate|everything|seems|would|be)\b"
    r"|麻烦|[的啊呀吧了啦哒滴嘞那定订你您谢]|[^\w?]"
)
_CALLS_OFF = re.compile(
    r"(?<!n't )(?<!not )(?<!dont )\b(?:cancel|cancell|cancle|call (?:it |that )?off|scrap (?:it|that|the))\b"
    r"|\b(?:delete|remove|drop) (?:my|our|the|that) (?:booking|reservation|table)\b"
    r"|\b(?:we|i)(?: \w+)? (?:can'?t|cannot|won'?t be able to) (?:come|make it)\b(?! (?:at|until|by) \d)"
    r"|\b(?:we're|we are|i'm) not (?:coming|going)\b|(?<![不别])(?<!不[要用])取消|不[订去]了|去不了|退订"
)
_GIVES_UP = re.compile(
    r"\b(?:never ?mind|nvm|forget (?:about )?it|leave it|don'?t (?:book|bother))\b|^stop\W*$"
    r"|算了(?!.*[改换])|不改了"
)
_WANTS_NONE = re.compile(r"^no,? (?:thanks?|ta)\b[ a-z]{0,4}\W*$|^不[用要]了")
_KEEPS = re.compile(r"\b(?:don'?t|do not) (?:want to )?cancel|(?:不要|不用|别)取消")
_MENTIONS_BOOKING = re.compile(r"book|reserv|table|seat|\b(?:in|room|space)\b|[订约位桌座]")
_NO = re.compile(r"^(?:oh |wait,? )?(?:no|nope|nah|nothing|none|don'?t)\b|\b(?:keep|wrong)\b|^[不别没]|保留")
_ABOUT_TERMS = re.compile(
    r"\bcancellation|\b(?:cancel|change)\b.*\b(?:later on|afterwards|if|fee|free)\b|\bcancel (?:it )?later\b"
    r"|\bhow (?:do|can) (?:i|we) (?:cancel|change)|\bdeposit\b|[以之]后.*(?:取消|改)|[订定押]金"
)
_ABOUT_THE_BOOKING = re.compile(
    r"\b(?:what|when|where|which|how many|remind|show|check|repeat|did|is|have)\b.*"
    r"\b(?:(?:my|our) (?:booking|reservation|table)|(?:i|we|you) (?:book|booked|say|said|noted)\b|so far)"
    r"|\bis (?:it|that|this) (?:all )?(?:confirmed|booked|noted|done)\b"
    r"|^(?:which|what) (?:day|date|time) (?:is|was) (?:that|it)\b"
    r"|^is that (?:at |for |on )?(?:\d|\w+day|tomorrow)"
    r"|\b(?:get|send|receive)\b.*\bconfirmation\b|我们?(?:订的|的预订|订了)"
)
_ABOUT_FREE_TABLES = re.compile(
    r"\b(?:what|which) times\b|\bwhenever\b|\bany ?time\b|\b(?:what|when).*\bavailab|几点有|什么时[间候]有"
)
_UNDECIDED = re.compile(
    r"\b(?:you (?:choose|pick|decide)|don'?t (?:know|mind)|dunno|not sure|no idea|surprise me|anywhere$)"
    r"|随便|都行|不知道"
)
# The Friday of "see you Friday" changes no booking.
_SEE_YOU = re.compile(r"\b(?:see (?:you|u|ya)|looking forward to|can'?t wait)\b[^,.!]*")
_STARTS_AGAIN = re.compile(r"\bstart (?:again|over)\b|重新")
_PARTS = {
    "time": r"time|hour|later?|earl(?:y|ier)|时间|[早晚]一?点",
    "day": r"day|date|日期|[一哪]天",
    "guests": r"people|guests|party|numbers?|人数",
    "place": r"restaurant|place|somewhere else|餐厅|[一别]家|地方",
}
_REQUEST = re.compile(
    r"allerg|intoleran|coeliac|celiac|gluten|vegan|vegetarian|high ?chair|wheelchair|pram|buggy|window"
    r"|outside|outdoor|terrace|booth|quiet (?:table|corner)|birthday|anniversary|\bdog\b|\bname\b"
    r"|\b(?:running|be|minutes|mins) (?:a (?:bit|little) )?late\b|迟到"
    r"|\bof (?:them|us) (?:are|is) (?:a )?(?:kid|child)"
    r"|\bunder (?!\d)|(?:phone|number|mobile)\b.*\d{4}|\d{3}[ -]?\d{3}[ -]?\d{4}|\d{5} \d{6}"
    r"|过敏|[儿宝][童宝]椅|轮椅|窗|包[间厢]|生日|吃素|素食|我[姓叫]|电话|手机"
)


@dataclass(frozen=True)
class Message:
    """A message in two parts. Either can be empty."""

    statement: str
    """What it says of the booking."""
    question: str
    """What it asks about a restaurant. The Friday in "can I bring my dog on Friday?" is no day to book."""

    @classmethod
    def split(cls, text: str, names: Sequence[str] = ()) -> Message:
        """`names` are the restaurants' names in the text, as typed."""
        said, asked = [], []
        for sentence in _SENTENCE_END.split("" if text.startswith("/") else text[:MOST_CHARACTERS]):
            clauses = _CLAUSE_END.split(sentence)
            questions = (index for index, clause in enumerate(clauses) if _is_a_question(clause, names))
            first = next(questions, len(clauses))
            said += clauses[:first]
            asked += clauses[first:]
        return cls(" ".join(" ".join(said).split()), " ".join(" ".join(asked).split()))

    def _says(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(tidied(self.statement)))

    def _holds(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(tidied(f"{self.statement} {self.question}")))

    @property
    def wants_a_table(self) -> bool:
        return self._says(_WANTS_A_TABLE)

    @property
    def corrects(self) -> bool:
        return self._says(_CORRECTION)

    @property
    def calls_off(self) -> bool:
        return self._says(_CALLS_OFF) and not self.asks_about_terms

    @property
    def gives_up(self) -> bool:
        return self._says(_GIVES_UP)

    @property
    def declines(self) -> bool:
        return self._says(_NO)

    @property
    def wants_none(self) -> bool:
        """ "No thanks" turns a booking down, where "no" asks to change it."""
        return self._says(_WANTS_NONE)

    @property
    def agrees_and_wants_another(self) -> bool:
        return self.wants_another_table and is_agreement(re.split(r"[,.!，。]| and ", self.statement)[0])

    @property
    def asks_about_terms(self) -> bool:
        return self._holds(_ABOUT_TERMS)

    @property
    def asks_about_the_booking(self) -> bool:
        return self._holds(_ABOUT_THE_BOOKING) and not (self.corrects or self.calls_off)

    @property
    def asks_about_free_tables(self) -> bool:
        return self._holds(_ABOUT_FREE_TABLES)

    @property
    def is_undecided(self) -> bool:
        return self._says(_UNDECIDED)

    @property
    def is_about_the_past(self) -> bool:
        return self._says(_PAST)

    @property
    def starts_again(self) -> bool:
        return self._says(_STARTS_AGAIN)

    @property
    def wants_another_table(self) -> bool:
        return self.wants_a_table and self._says(_ANOTHER)

    @property
    def parts_as_before(self) -> list[str]:
        """["time"] for "same time"."""
        if "same again" in tidied(self.statement):
            return list(_PARTS)
        return [
            part for part, words in _PARTS.items() if _has_word(f"same (?:{words})", tidied(self.statement))
        ]

    @property
    def part_to_change(self) -> str | None:
        """ "time" for "can I change the time?" or "a bit later", and for "the time" alone."""
        text = tidied(self.statement)
        if re.search(r"can'?t (?:do|make) (?:\w+day|tomorrow)|day(?:'s| is) no good", text):
            return "day"
        if not (self.corrects or re.search("different|another|wrong|else|不对", text) or len(text) < 16):
            return None
        return next((part for part, words in _PARTS.items() if _has_word(words, text)), None)

    @property
    def request(self) -> str:
        """The clauses that the restaurant should see, such as "my son has a nut allergy"."""
        clauses = re.split(r"[,，;；。!！]|\. | and (?=(?:we|i|my|it|can|one)\b)| but ", self.statement)
        return ", ".join(clause.strip(" .") for clause in clauses if _REQUEST.search(tidied(clause)))

    def intent(self, guess: str, *, has_booking: bool, has_just_booked: bool) -> str:
        """The intent of a message that comes while no booking is under way, given NLU's guess at it."""
        text = _SEE_YOU.sub("", tidied(self.statement))
        details = read_details(text, datetime.now(), guests=2 if has_booking else None)
        if self.asks_about_terms:
            return "booking_terms"
        if (self.asks_about_the_booking and not self._holds(_PAST)) or self._holds(_KEEPS):
            return "check_booking"
        if self.calls_off and not (self.corrects and not details.is_empty):
            return "cancel"
        if self.gives_up and guess == "cancel" and not has_just_booked:
            return "acknowledge"
        if guess == "nlu_fallback" and is_agreement(self.statement) and not self.question:
            return "affirm"  # NLU cannot read "👍"
        if re.fullmatch(r"[哦噢喔]+\W*", self.statement):
            return "acknowledge"
        if (
            _has_word(f"(?:book|order)(?: me| us)?(?: an?| the)? {_NO_TABLE}", text)
            and not self.wants_a_table
        ):
            return "help"
        if self._holds(_NEED_TO_BOOK):
            return "ask_guide"
        is_new = self.wants_another_table or (self.wants_a_table and not (self.corrects and has_booking))
        if is_new and not self.is_about_the_past:
            return "book_table"
        if guess in ("request_human", "complain") and not (self.corrects and has_booking):
            return guess
        names_a_part = self.corrects and (self.part_to_change or "instead" in self.statement)
        gives_something = not details.is_empty or self.request or names_a_part
        is_a_plan = not self.is_about_the_past and not _is_a_search(self.statement)
        if has_booking and gives_something and (self.corrects or (has_just_booked and is_a_plan)):
            return "change_booking"
        parts = sum(part is not None for part in (details.guests, details.day, details.time))
        if is_a_plan and (parts > 1 or (parts and guess == "change_booking" and not has_booking)):
            return "book_table"
        if guess == "change_booking" and not self.statement and not self._holds(_CORRECTION):
            return "ask_guide"  # "can we bring a cake?"
        if guess == "book_table" and details.is_empty and not self._holds(_MENTIONS_BOOKING):
            return "nlu_fallback"  # NLU has seen names mostly in bookings. The guide tries the message.
        return guess


def is_agreement(words: str) -> bool:
    """Whether some words say yes and nothing else. "Ok, but later" and "ok?" do not."""
    rest = _BESIDE_AGREEMENT.sub("", _AGREEMENT.sub(" ", tidied(words)))
    return bool(_AGREEMENT.search(tidied(words))) and not rest


def _is_filler(words: str) -> bool:
    """Whether some words say nothing once a name is taken out, as in "let's do …, please"."""
    return not _FILLER.sub("", tidied(words))


def without(names: Sequence[str], text: str) -> str:
    """The text without these names, whose words can look like numbers and days: Five Guys, TGI Fridays."""
    for name in names:
        text = re.sub(r"\W*".join(map(re.escape, name.split())), " ", text, flags=re.IGNORECASE)
    return text


def _has_word(words: str, text: str) -> bool:
    return bool(re.search(rf"(?<![a-z])(?:{words})(?![a-z])", text))


def _is_a_search(text: str) -> bool:
    return _has_word("somewhere|anywhere|recommend|suggest|best|good for", tidied(text))


def _is_a_question(clause: str, names: Sequence[str]) -> bool:
    text = tidied(without(names, clause))
    if not (_QUESTION.search(text) or text.endswith("?")):
        return False
    if _CALLS_OFF.search(text) or (_WANTS_A_TABLE.search(text) and not _NEED_TO_BOOK.search(text)):
        return False
    details = read_details(text, datetime.now(), guests=2)
    if _PROPOSAL.search(text) or _CORRECTION.search(text):
        is_polite_request = not _QUESTION.search(text) or re.search("[改换]|一点|[能以].*[要窗椅]", text)
        return details.is_empty and not _is_filler(text) and not is_polite_request
    if _QUESTION.search(text):
        return True
    # "Say 7pm?" and "Saffron Door?" are answers.
    is_short_answer = not details.is_empty and len(details.rest.split()) <= 3
    return not (is_short_answer or _is_filler(details.rest) or _AGREEMENT.fullmatch(text[:-1]))
