import re
import time
from datetime import datetime, timezone

import pytest

from rasa_ssa.desk.languages import LANGUAGES, first_known, language_of, wording_in
from rasa_ssa.desk.store.chats.transcripts import Entry, Line
from rasa_ssa.desk.store.schema import CUSTOMER

WRITTEN = {
    "en": "Is the 麻婆豆腐 at Casa Bella La Trattoria any good?",
    "zh": "我的 iPhone 坏了",
    "es": "Llevo una hora esperando y nadie me ayuda con el pedido",
    "de": "Meine Bestellung ist immer noch nicht da, ich will mit jemandem sprechen",
    "fr": "Ma commande n'est toujours pas arrivée, je veux parler à quelqu'un",
    "pt": "Minha encomenda não chegou e ninguém me responde",
    "it": "Il mio ordine non è ancora arrivato, voglio parlare con qualcuno",
    "nl": "Mijn bestelling is nog steeds niet aangekomen",
    "ru": "Где мой заказ iPhone 15?",
    "ja": "注文番号確認お願いします",
    "ko": "주문이 아직 안 왔어요",
    "ar": "أريد التحدث مع موظف",
}


def test_every_language_is_recognised():
    assert {language: language_of(text) for language, text in WRITTEN.items()} == {
        one: one for one in LANGUAGES
    }


@pytest.mark.parametrize(
    "text",
    ["ok", "/request_human", "4711", "no no no", "Maria Garcia Lopez", "chcę rozmawiać z człowiekiem", ""],
)
def test_a_short_text_a_name_or_another_language_shows_none(text):
    assert language_of(text) is None


def test_a_browsers_list_gives_its_first_known_language():
    assert [first_known(tags) for tags in (["", "pl", "PT-br", "en"], ["zh_TW"], ["../en"])] == [
        "pt",
        "zh",
        None,
    ]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_language_has_every_text_with_the_same_blanks(language):
    def blanks(wording):
        texts = wording["notices"] | {f"page {name}": text for name, text in wording["page"].items()}
        return {name: sorted(re.findall(r"{\w+}", text)) for name, text in texts.items()}

    assert blanks(wording_in(language)) == blanks(wording_in("en"))


def test_a_notice_follows_the_customers_words_and_without_them_their_page(open_store, tmp_path):
    store = open_store(tmp_path / "desk.db")
    store.agent("Maya")
    for sender, text in [("writes", WRITTEN["de"]), ("clicks", "/greet")]:
        store.lifecycle.record([Entry(sender, [Line(CUSTOMER, text)], language="ko")])
        store.escalate(sender, "4711")
    assert "Warteschlange" in store.heard("writes")[-1] and '"봇"' in store.heard("clicks")[-1]
    store.lifecycle.overhear(Entry("clicks", [Line(CUSTOMER, "봇")]))
    assert store.state("clicks") is None


def test_a_flagged_customer_is_told_when_a_reply_will_come(open_store, tmp_path, skip_ahead):
    hours = {"timezone": "Europe/Berlin", "mon-fri": "09:00-17:00"}
    store = open_store(tmp_path / "desk.db", opening_hours=hours, reply_within_hours=2)
    skip_ahead(datetime(2030, 3, 30, 12, tzinfo=timezone.utc).timestamp() - time.time())  # the clocks change
    store.escalate("saturday", WRITTEN["fr"])
    assert "lundi 09:00 (Europe/Berlin)" in store.heard("saturday")[-1]
    skip_ahead(2 * 86_400)
    store.escalate("monday")
    assert "reply here as soon as someone is back. We usually reply within 2 h." in store.heard("monday")[-1]
