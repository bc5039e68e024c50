"""What the shipped model and the default rules make of some chats. These test the weights, not the code.

The chats in dialogues.jsonl are model-written and model-labelled, and the model was not trained on them.
"""

# ruff: noqa: E501

import json
from pathlib import Path

import pytest

from rasa_ssa import Model, Monitor
from rasa_ssa.dialogues import Dialogue, Turn
from rasa_ssa.reports.scoring import score_dialogues
from rasa_ssa.satisfaction.folder import BUNDLED

pytestmark = pytest.mark.usefixtures("bundled_model")

CASES = [json.loads(line) for line in Path(__file__).with_name("dialogues.jsonl").read_bytes().splitlines()]

# What the shipped model gets wrong. Its card lists these kinds under its limits.
KNOWN_MISSES = {
    "calm-problem": "a calm report of two failures is scored as mildly negative",
}

# An ordinary question, an outburst, and a request for a person.
LANGUAGES = {
    "en": ("What time do you close on Sundays?", "You are useless, what a pathetic excuse for a service!", "Could a real person take over here?"),
    "zh": ("你们周日几点关门？", "什么破客服，一群废物！", "麻烦找个真人来跟我说"),
    "es": ("¿A qué hora cierran los domingos?", "¡Sois unos inútiles, vaya asco de servicio!", "¿Me puede atender una persona real?"),
    "de": ("Wann schließen Sie sonntags?", "Ihr seid unfähig, was für ein Drecksservice!", "Kann ich bitte mit einem echten Menschen sprechen?"),
    "fr": ("À quelle heure fermez-vous le dimanche ?", "Vous êtes nuls, quel service de merde !", "Je voudrais parler à une vraie personne"),
    "pt": ("A que horas fecham ao domingo?", "Vocês são uns inúteis, que lixo de serviço!", "Posso falar com uma pessoa de verdade?"),
    "it": ("A che ora chiudete la domenica?", "Siete degli incapaci, che schifo di servizio!", "Vorrei parlare con una persona vera"),
    "nl": ("Hoe laat sluiten jullie op zondag?", "Jullie zijn waardeloos, wat een kutservice!", "Mag ik een echte medewerker spreken?"),
    "ru": ("До скольки вы работаете в воскресенье?", "Вы идиоты, отвратительный сервис!", "Позовите, пожалуйста, живого человека"),
    "ja": ("日曜日は何時まで営業していますか？", "ふざけるな、最低のサービスだ！", "人間の担当者と話したいです"),
    "ko": ("일요일에는 몇 시에 문을 닫나요?", "장난하냐? 진짜 쓰레기 같은 서비스네!", "실제 상담원과 이야기하고 싶어요"),
    "ar": ("متى تغلقون يوم الأحد؟", "أنتم فاشلون، خدمة زبالة!", "أريد التحدث مع موظف حقيقي"),
}  # fmt: skip


def scored(turns):
    return next(score_dialogues([Dialogue("", tuple(turns))], Model.load()))


def reason(text):
    decision = scored([Turn("customer", text)]).escalations[0]
    return decision and decision.reason


def as_parameter(case):
    miss = KNOWN_MISSES.get(case["id"])
    marks = pytest.mark.xfail(reason=miss, strict=True, raises=AssertionError) if miss else ()
    return pytest.param(case, id=case["id"], marks=marks)


@pytest.mark.parametrize("case", list(map(as_parameter, CASES)))
def test_a_case_gets_its_labels_clues_and_decision(case):
    chat = scored(Turn(turn["role"], turn["text"]) for turn in case["turns"])
    for turn, score in zip(case["turns"], chat.scores, strict=True):
        if "sentiment" in turn:
            assert score.sentiment.label == turn["sentiment"], turn["text"]
        if "clue" in turn:
            assert score.clue == turn["clue"]
    if case["should_escalate"] is not None:
        assert any(chat.escalations) == case["should_escalate"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_anger_and_requests_are_noticed_in_each_language(language):
    assert list(map(reason, LANGUAGES[language])) == [None, "strong_negative", "requested"]


@pytest.mark.parametrize(
    "text",
    [
        "O której zamykacie w niedzielę?",
        "Pazar günü kaçta kapanıyorsunuz?",
        "Mấy giờ đóng cửa?",
        "ร้านปิดกี่โมง",
        "מתי אתם סוגרים?",
    ],
)
def test_a_calm_question_in_another_language_does_not_escalate(text):
    assert reason(text) is None


def test_short_spellings_are_a_request_only_if_the_words_are():
    assert not any(map(reason, ["need table 2nite 3 ppl", "tmrw 7pm pls", "acct bal pls"]))
    assert set(map(reason, ["human pls", "can i spk to sum1 plz"])) == {"requested"}


def test_the_end_of_a_huge_message_is_read():
    assert (
        reason("Here is the log: " + "line 7 ok " * 10_000 + "Let me speak to a human agent.") == "requested"
    )


@pytest.mark.parametrize(
    ("text", "asks"), [("ok", False), ("Ada Quill", False), ("no, I still want a human", True)]
)
def test_a_request_does_not_carry_over_to_the_next_message(text, asks):
    monitor = Monitor()
    monitor.customer("Get me a real person")
    monitor.server("I am passing you to a person.")
    assert (monitor.customer(text).request >= monitor.model.config.thresholds["requested"]) == asks


MENTION = "You can ask for a human agent at any time."


@pytest.mark.parametrize(
    ("reply", "text", "asks"),
    [
        ("Would you like to speak to a human agent?", "yeah go on", True),
        ("Would you like to speak to a human agent?", "hello", False),
        ("Would you like to speak to a human agent?", "not now", False),
        ("I can put you through to a colleague. Shall I?", "yes please", True),
        ("需要帮您转人工吗？", "好的", True),
        ("¿Te paso con un asesor?", "dale", True),
        ("¿Te envío la factura?", "dale", False),
        ("Reply 1 to read the guide or 2 to chat with an advisor.", "2", True),
        ("Reply 1 to read the guide or 2 to chat with an advisor.", "1", False),
        (f"{MENTION} What is your order number?", "48213", False),
        (f"{MENTION} Shall I confirm the booking?", "yes", False),
        (f"{MENTION} What is your order number?", "a human please", True),
        (MENTION, "ok", False),
    ],
)
def test_a_reply_that_mentions_a_person_does_not_make_every_answer_a_request(reply, text, asks):
    decision = scored([Turn("server", reply), Turn("customer", text)]).escalations[1]
    assert (decision and decision.reason) == ("requested" if asks else None)


ONE_OUTBURST = [
    ("This is useless, you idiots lost my parcel AGAIN", "Sorry. What are your name and address?")
]
SEVERAL_OUTBURSTS = [
    ("Can I park there?", "No review of Saffron Door mentions parking (I have 18)."),
    ("That's not what I asked.", "I'm passing you to a person, who can see this chat. Please stay with us."),
    ("This is useless, you are wasting my time!", "Sorry about that. Which evening are you going?"),
]


@pytest.mark.parametrize(
    ("before", "text", "label"),
    [
        (ONE_OUTBURST, "12 High Street, Leeds", "neutral"),
        (ONE_OUTBURST, "Ada Quill", "neutral"),
        (ONE_OUTBURST, "I told you twice!", "negative"),
        (SEVERAL_OUTBURSTS, "12 High Street, Leeds", "neutral"),
        (SEVERAL_OUTBURSTS, "Friday, around seven.", "neutral"),
        (SEVERAL_OUTBURSTS, "whatever", "negative"),
    ],
)
def test_an_answer_after_an_outburst_is_scored_by_its_own_words(before, text, label):
    monitor = Monitor()
    for message, reply in before:
        monitor.customer(message)
        monitor.server(reply)
    assert monitor.customer(text).sentiment.label == label


def test_a_calm_turn_has_no_clue():
    monitor = Monitor()
    monitor.server("Which day would you like?")
    assert monitor.customer("Friday, please").clue is None


def test_the_folder_is_under_70_mb():
    assert 1e6 < sum(path.stat().st_size for path in BUNDLED.iterdir()) < 70e6
