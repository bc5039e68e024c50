"""Made-up personal data and order numbers, in the many ways that people type them."""

from __future__ import annotations

import random
import re
import string

import phonenumbers
from stdnum import iban, luhn

_ISSUERS = [("4", 16), ("4", 16), ("52", 16), ("2301", 16), ("37", 15), ("62", 16), ("622", 19), ("3530", 16)]
# Sample numbers from the IBAN registry. Their last digits are replaced.
_IBANS = "DE89370400440532013000 GB29NWBK60161331926819 FR1420041010050500013M02606 ES9121000418450200051332"
_IBANS += " NL91ABNA0417164300 IT60X0542811101000000123456 PT50000201231234567890154 SA0380000000608010167519"
_NAMES = ["anna.k", "j_smith84", "Wei.Zhang", "m.garcia+shop", "835120944", "o'brien", "lukas-m", "info"]
_DOMAINS = ["gmail.com", "qq.com", "163.com", "web.de", "mail.example.co.uk", "orange.fr", "yandex.ru"]
_WORDS = [
    "tiger",
    "Summer",
    "monkey",
    "Berlin",
    "woaini",
    "chocolate",
    "Dragon",
    "liverpool",
    "sakura",
    "pepper",
]
_ORDERS = ["#####", "########", "##########", "############", "################", "##################"]
_ORDERS += ["###-#######-#######", "ORD-#######", "SF#############", "1Z###AA###########", "2024-######"]


def _digits(chance: random.Random, count: int) -> str:
    return "".join(chance.choices(string.digits, k=count))


def _in_fours(text: str, gap: str) -> str:
    return gap.join(re.findall(".{1,4}", text))


def card(chance: random.Random) -> str:
    prefix, length = chance.choice(_ISSUERS)
    number = prefix + _digits(chance, length - len(prefix) - 1)
    number += luhn.calc_check_digit(number)
    gap = chance.choice(["", "", " ", " ", "-"])
    return gap.join([number[:4], number[4:10], number[10:]]) if length == 15 else _in_fours(number, gap)


def bank_account(chance: random.Random) -> str:
    number = chance.choice(_IBANS.split())[:-4] + _digits(chance, 4)
    number = _in_fours(number[:2] + iban.calc_check_digits(number) + number[4:], chance.choice(["", " "]))
    return number.lower() if chance.random() < 0.15 else number


def email(chance: random.Random) -> str:
    return f"{chance.choice(_NAMES)}@{chance.choice(_DOMAINS)}"


def phone(chance: random.Random, region: str) -> str:
    kind = (
        phonenumbers.PhoneNumberType.MOBILE
        if chance.random() < 0.75
        else phonenumbers.PhoneNumberType.FIXED_LINE
    )
    example = phonenumbers.example_number_for_type(region, kind)
    number = phonenumbers.parse(phonenumbers.format_number(example, 0)[:-4] + _digits(chance, 4))
    is_national = chance.random() < 0.75
    style = (
        phonenumbers.PhoneNumberFormat.NATIONAL
        if is_national
        else phonenumbers.PhoneNumberFormat.INTERNATIONAL
    )
    written = phonenumbers.format_number(number, style)
    return chance.choice(
        [written, re.sub(r"[^\d+]", "", written), re.sub(r"\D+", "-", written).strip("-")][: 2 + is_national]
    )


def password(chance: random.Random) -> str:
    word, year = chance.choice(_WORDS), chance.randint(1970, 2025)
    scrambled = "".join(chance.choices(string.ascii_letters + string.digits, k=9)) + chance.choice("7#$")
    return chance.choice(
        [word, f"{word}{year}", f"{word}{year % 100}!", f"{word}@123", scrambled, _digits(chance, 6)]
    )


def order(chance: random.Random) -> str:
    return re.sub("#+", lambda run: _digits(chance, len(run[0])), chance.choice(_ORDERS))
