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
    ],
)
def test_a_customers_own_words_stay(text):
    assert own_words(text) == text


@given(st.text("ab <>/*[]()\n-:&;", max_size=60))
def test_nothing_is_added(text):
    assert len(own_words(text)) <= len(text)
