"""Finds card numbers, IBANs and phone numbers, and tells them from order numbers."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from stdnum import iban, luhn

from rasa_ssa.dialogues.masking.words import QUESTION_CHARACTERS, Span, pattern

_LABEL_CHARACTERS = 50
_DIGITS = re.compile(r"\d+")
_GAP = r"[^\S\r\n]"
_DASH = r"[\-‐-―−－ー]"
_PART_OF_A_CODE = re.compile(rf"(?:[A-Za-z_]|[A-Z]-|[#№]{_GAP}?|[A-Za-z\d]/|\d[:,])\Z")
_CODE_GOES_ON = re.compile(r"[A-Z_]|[a-z]+\d|-[A-Za-z]+\d|[:,]\d\d?\b")
_AMOUNT_BEFORE, _AMOUNT_AFTER = re.compile(r"[$€£¥₩₽] ?$"), re.compile(r" ?[$€£%元円원₽]")

_IBAN_START = re.compile(r"(?<![A-Za-z\d])(?=([A-Za-z]{2} ?\d\d(?:[\s.-]{0,2}[A-Za-z\d]){11,30}))")
_IBAN_PART = re.compile(r"[A-Za-z]+|\d+")

_CARD_RUN = re.compile(rf"\d(?:(?:\s{{1,2}}|{_GAP}?{_DASH}{_GAP}?|[._/,*]{_GAP}?)?\d){{12,}}")
# The first digits and the lengths that card networks use (ISO/IEC 7812).
_ISSUED = re.compile(
    r"4(?:\d{12}|\d{15}|\d{18})"  # Visa
    r"|(?:5\d|2[2-7])\d{14}"  # Mastercard, Mir
    r"|3[47]\d{13}|3[0689]\d{12,14}|35\d{14,17}"  # American Express, Diners, JCB
    r"|(?:6\d|5[0678])\d{14,17}|(?:8[12]|9\d)\d{14}"  # UnionPay, Discover, Maestro, national networks
)

_PHONE_RUN = re.compile(
    rf"(?:[(（]?[+＋]{_GAP}?|[(（])?\d(?:(?:[)）]?{_GAP}?(?:{_DASH}|/)?{_GAP}?[(（]?|\.)\d){{6,}}"
)
_NOT_A_PHONE = re.compile(
    r"(?:19|20)\d\d([-./])\d\d?\1\d\d?\b.*|\d\d?([-./])\d\d?\2(?:19|20)?\d\d(?: .*)?"  # a date
    r"|(?:\d{1,3}\.){3}\d{1,3}(?:[ /].*)?|\d+\.\d+|\d{1,3}(?:\.\d{3})+"  # an IP address, an amount
    r"|(?:19|20)\d\d ?[-/] ?(?:19|20)\d\d"  # years
    r"|20[0-3]\d-\d{5,}"  # a serial number within a year
)
# Where the twelve languages are spoken most. A number with no country code is tried in each.
_REGIONS = re.findall(r"\w+", "US CN GB IN DE FR ES BR PT IT NL RU JP KR SA EG AE MX AU TW")


def _digits(text: str) -> str:
    """As ASCII: Chinese and Arabic keyboards have digits of their own."""
    return "".join(str(int(character)) for character in text if character.isdecimal())


def _before(text: str, start: int) -> str:
    return text[max(0, start - _LABEL_CHARACTERS) : start]


def _last_label(text: str, names: tuple[str, ...]) -> tuple[str | None, str]:
    """Which of some word lists is mentioned last in a text, and the text after that mention."""
    mentions = [(match.end(), name) for name in names for match in pattern(name).finditer(text)]
    end, name = max(mentions, default=(0, None))
    return name, text[end:]


def _is_named_an_order(text: str, start: int, rival: str) -> bool:
    """Whether "order number is", or the like, stands straight before a number."""
    label, between = _last_label(_before(text, start), ("order", rival))
    return label == "order" and not re.search(r"[\w,，。]", pattern("number").sub("", between))


def _longest_stretches(text: str, run: Span, most: int, fits: Callable[[int, int], bool]) -> Iterator[Span]:
    """Stretches of whole groups of digits that `fits` accepts. An expiry date may follow a card number."""
    groups = [match.span() for match in _DIGITS.finditer(text, *run)]
    first = 0
    while first < len(groups):
        start = groups[first][0] if first else run[0]
        lasts = reversed(range(first, min(first + most, len(groups))))
        last = next((last for last in lasts if fits(start, groups[last][1])), None)
        if last is not None:
            yield start, groups[last][1]
        first = (first if last is None else last) + 1


def ibans(text: str, previous: str) -> Iterator[Span]:
    done = 0
    for match in _IBAN_START.finditer(text):
        if match.start() < done:
            continue
        is_named = "iban" in _before(text, match.start()).lower() + previous[-QUESTION_CHARACTERS:].lower()
        number = ""
        for part in _IBAN_PART.finditer(text, *match.span(1)):
            number += _digits(part[0]) or part[0]
            if len(number) >= 15 and _is_iban(number, may_be_mistyped=is_named):
                done = part.end()
                yield match.start(), done
                break


def _is_iban(number: str, *, may_be_mistyped: bool) -> bool:
    if may_be_mistyped:  # then its country's layout is enough
        number = number[:2] + iban.calc_check_digits(number) + number[4:]
    return iban.is_valid(number, check_country=False)


def cards(text: str, previous: str) -> Iterator[Span]:
    def is_card(start: int, end: int) -> bool:
        sizes = [len(group) for group in _DIGITS.findall(text, start, end)]
        if not 13 <= sum(sizes) <= 19:
            return False
        number = _digits(text[start:end])
        in_fours = len(sizes) > 2 and (set(sizes[:-1]) == {4} or sizes[:2] == [4, 6])
        is_valid = bool(_ISSUED.fullmatch(number)) and luhn.is_valid(number)
        if in_fours and is_valid:
            return True
        # One in ten of Germany's mobile numbers, with its +49, is also a valid Visa number.
        if not (is_valid or in_fours or len(sizes) == 1) or (
            len(number) < 15 and _follows_a_plus(text, start)
        ):
            return False
        label = _last_label(_before(text, start), ("order", "card"))[0]
        label = label or _last_label(previous[-QUESTION_CHARACTERS:], ("order", "card"))[0]
        if not is_valid:  # a mistyped card number still reveals most of the real one
            return label == "card" and (sizes == [4] * 4 or (len(sizes) in (1, 3) and len(number) >= 15))
        is_whole = (start, end) == run.span()
        if label == "card":
            return is_whole or min(sizes) > 2
        is_plain = len(sizes) == 1 or (is_whole and not re.search(r"[^\d\s]", text[start:end]))
        return (
            is_plain and not _is_named_an_order(text, start, "card") and not _is_in_a_code(text, start, end)
        )

    for run in _CARD_RUN.finditer(text):
        yield from _longest_stretches(text, run.span(), 16 if len(run[0]) < 40 else 5, is_card)


def _follows_a_plus(text: str, start: int) -> bool:
    return _before(text, start).rstrip().endswith(("+", "＋"))


def _is_in_a_code(text: str, start: int, end: int) -> bool:
    return bool(
        _PART_OF_A_CODE.search(text[max(0, start - 2) : start]) or _CODE_GOES_ON.match(text[end : end + 9])
    )


def phones(text: str, previous: str) -> Iterator[Span]:
    def is_phone(start: int, end: int) -> bool:
        written = text[start:end]
        number = _digits(written)
        if not 7 <= len(number) <= 17 or _NOT_A_PHONE.fullmatch(written):
            return False
        if "+" in written or "＋" in written:
            is_a_version = text[max(0, start - 1) : start].isdecimal()  # as in 0.9+20100226
            return is_international(number, strictly=is_a_version or end < run.end())
        grouping = tuple(map(len, _DIGITS.findall(written)))
        is_whole = (start, end) == run.span()
        gaps = _gaps(text, run.span(), start, end)
        if gaps and (not "".join(gaps).isspace() or len(grouping) > (5 if len(gaps) == 1 else 1)):
            return False
        label, between = _last_label(_before(text, start), ("order", "phone"))
        if _is_named_an_order(text, start, "phone") or _is_an_amount(text, start, end):
            return False
        if _is_in_a_code(text, start, end) and (label != "phone" or len(between) > 2):
            return False
        if label is None:
            label = _first_label(text[end : end + 25]) or _asked_for(previous)
        if label == "phone" and is_whole and len(between) < 25 and len(number) + len(grouping) - 1 >= 8:
            return len(number) <= 12 or _is_dialled(number, grouping, is_named=True)
        if label == "order" and (len(grouping) == 1 or not is_whole):
            return False
        return _is_dialled(number, grouping, is_named=label == "phone")

    for run in _PHONE_RUN.finditer(text):
        # A longer run is a table of figures, and trying each stretch of it in each country would be slow.
        yield from _longest_stretches(text, run.span(), 13 if len(run[0]) < 45 else 1, is_phone)


def _gaps(text: str, run: Span, start: int, end: int) -> list[str]:
    """The characters on either side of a stretch, where they are within its run."""
    return [text[at] for at in (start - 1, end) if run[0] <= at < run[1] and text[at] not in "(（"]


def _is_an_amount(text: str, start: int, end: int) -> bool:
    return bool(_AMOUNT_BEFORE.search(text[max(0, start - 2) : start]) or _AMOUNT_AFTER.match(text, end))


def _first_label(text: str) -> str | None:
    """The label in "555 0134 is my mobile". One in a later clause is about something else."""
    return _last_label(re.split(r"[,.;!?，。；！？\d]", text)[0], ("order", "phone"))[0]


def _asked_for(previous: str) -> str | None:
    return _last_label(previous[-QUESTION_CHARACTERS:], ("order", "phone"))[0]


def is_international(number: str, *, strictly: bool) -> bool:
    """Whether digits are a phone number that begins with its country code."""
    import phonenumbers

    # WhatsApp and many people still use older forms: Mexico's with a 1, and Brazil's without a 9.
    number = re.sub(r"^521(?=\d{10}$)", "52", number)
    number = re.sub(r"(?<=^55\d\d)(?=[6-9]\d{7}$)", "9", number)
    try:
        parsed = phonenumbers.parse(f"+{number}")
    except phonenumbers.NumberParseException:
        return False
    return phonenumbers.is_valid_number(parsed) if strictly else phonenumbers.is_possible_number(parsed)


def _is_dialled(number: str, grouping: tuple[int, ...], *, is_named: bool) -> bool:
    """Whether digits with no + are a real phone number, written as people in its country write one.

    Most short numbers are valid somewhere. So one that is not named as a phone number must be grouped like
    one, or else be a mobile number of ten digits or more.
    """
    import phonenumbers

    if number.startswith("00") or (is_named and len(number) > 11):
        return is_international(number.removeprefix("00"), strictly=True)
    if not 9 <= len(number) <= 12:
        return False
    for region in _REGIONS:
        try:
            parsed = phonenumbers.parse(number, region)
        except phonenumbers.NumberParseException:
            continue
        if not phonenumbers.is_valid_number(parsed):
            continue
        usual = _DIGITS.findall(phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.NATIONAL))
        # India's leading 0 is seldom written, and America's leading 1 often is.
        spellings = {"IN": "".join(usual)[1:], "US": "1" + "".join(usual)}
        if number not in ("".join(usual), spellings.get(region)):
            continue
        is_mobile = phonenumbers.number_type(parsed) != phonenumbers.PhoneNumberType.FIXED_LINE
        if len(grouping) == 1:
            looks_like_one = is_mobile and len(number) >= 10
        else:
            is_loosely_grouped = min(grouping[1:]) > 1 and (
                number[0] == "0" or (is_mobile and max(grouping) > 2)
            )
            looks_like_one = is_loosely_grouped or grouping == tuple(map(len, usual))
        if is_named or looks_like_one:
            return True
    return False
