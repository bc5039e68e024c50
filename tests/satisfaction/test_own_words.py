"""The model reads what the customer has just written, and nothing that came along with it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rasa_ssa.satisfaction.own_words import own_words

NOW, OLD = "Got it, thanks 👍", "This is a disgrace."


@pytest.mark.parametrize(
    "text",
    [
        f"{NOW}\n\nOn Monday, I wrote:\n> {OLD}\n> {OLD}",
        f"On Monday, I wrote:\r\n> {OLD}\r\n\r\n{NOW}",
        f"{NOW}\nOn 3 May 2026 at 10:02, Ada <ada@example.com> wrote:\n{OLD}",
        f"{NOW}\nAm 03.05.2026 um 10:02 schrieb Ada:\n{OLD}",
        f"{NOW}\n在 2026年5月3日，Ada 写道：\n{OLD}",
        f"{NOW}\n-----Original Message-----\n{OLD}",
        f"{NOW}\nVon: Ada\nGesendet: Montag\nBetreff: Paket\n{OLD}",
        f"{NOW}\n\nSent from my iPhone",
        f"{NOW}\n-- \nAda, Complaints Manager",
        f"{NOW}\nThis e-mail and any attachments are confidential. Misuse may be unlawful.",
        f"<p><b>{NOW}</b></p><br>",
        f"<style>p {{top: 0}}</style>{NOW}<blockquote>{OLD}<blockquote>a</blockquote>b</blockquote>",
        f"Dear Accounts Team,\n\n{NOW}\n\nKind regards,\nAda\nTalk to a real person: call me!",
        f"{NOW}\nBest,\nAda Quill\nHuman Resources Supervisor",
        f"サポートご担当者様\n{NOW}\nよろしくお願いいたします。\n━━━━━━\nお客様相談室 責任者",
        f"{NOW}\n\nAda Quill\nCustomer Service Manager, Acme Ltd.\n+44 20 7946 0000",
        f"{NOW}\n\n-------- Messaggio Inoltrato --------\n{OLD}",
        f"{NOW}\n\nBegin forwarded message:\n{OLD}",
        f"{NOW}\n\nAVISO LEGAL: Queda PROHIBIDA su difusión.",
        f"{NOW}\nDiese E-Mail enthält vertrauliche Informationen.",
        f"{NOW}\n本邮件含有保密信息，严禁转发。",
        f"{NOW}\njava.io.IOException: Agent refused\n\tat com.acme.Manager.run(Manager.java:57)",
        f'Traceback (most recent call last):\n  File "a.py", line 1\n    abuse()\nKeyError: 1\n{NOW}',
        f"{NOW}\n2026-05-03 09:14:04,120 FATAL giving up\n[error] bad request",
        f"{NOW}\n```\n{OLD}\n```",
        "<@U04HELP> *Got it*, <https://example.com/awful|thanks> 👍",
        "**Got it**, [thanks](https://example.com/awful) 👍",
    ],
)
def test_history_footers_and_markup_are_left_out(text):
    assert own_words(text) == NOW


@pytest.mark.parametrize(
    "text",
    [
        "> this is useless",
        "Still nothing\n>:( hurry up",
        "Your colleague wrote:\nwe will refund you\nand nothing came",
        "From: Leeds\nTo: York\nand you got both wrong",
        "It was\nsent from my office last week",
        "3 < 5 & 5 > 4",
        "f**k this sh**",
        "f*ck this sh*t",
        "TypeError: again, you idiots",
        "It says\nError: payment failed\nat checkout (again)",
        "Thanks,\nStill not working\nGet me a person",
        "I waited\nat 10:30:00 nobody came",
        "Really,\nWORST SERVICE EVER\nNEVER AGAIN",
        "Hi, my parcel is lost, again,\nand nobody cares",
        "Read this email\nbecause I will not ask again",
    ],
)
def test_a_customers_own_words_stay(text):
    assert own_words(text) == text


@pytest.mark.parametrize("sign_off", ["Regards,", "Mit freundlichen Grüßen"])
def test_a_postscript_after_the_signature_stays(sign_off):
    text = f"Here it is.\n{sign_off}\nSanne de Wit | Manager\nP.S. Get me a person"
    assert own_words(text) == "Here it is.\nP.S. Get me a person"


def test_a_list_in_capitals_hides_nothing_after_it():
    assert own_words("I had:\n\nChicken Tikka\nGarlic Naan\nand both were cold").endswith("both were cold")
    assert own_words("Choose:\n\n1) Pay Bill\n2) Live Agent").endswith("2) Live Agent")


def test_a_log_alone_has_no_words():
    assert own_words("09:14:02 WARN bad request\n09:14:04 FATAL Human intervention required") == ""


@given(st.text("ab <>/*[]()\n-:&;", max_size=60))
def test_nothing_is_added(text):
    assert len(own_words(text)) <= len(text)
