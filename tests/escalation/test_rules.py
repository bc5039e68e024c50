"""The rules, on scores written out here, so that no model is involved."""

from dataclasses import dataclass

import pytest

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues import CUSTOMER, SERVER, Dialogue, Turn
from rasa_ssa.dialogues.scores import Satisfaction, Score, Sentiment
from rasa_ssa.escalation import Escalator, History, Rule
from rasa_ssa.escalation.escalator import Handling
from rasa_ssa.reports.scoring import escalations

SORRY = "Sorry, I didn't understand that."


def said(
    text="", *, negative=0.0, positive=0.0, unsatisfied=0.2, satisfied=0.2, intent=None, slot=None, **signals
):
    sentiment = Sentiment(negative, 1 - negative - positive, positive)
    satisfaction = Satisfaction(unsatisfied, 1 - unsatisfied - satisfied, satisfied)
    return Turn(CUSTOMER, text, intent=intent, slot=slot), Score(sentiment, satisfaction, **signals)


def bot(text, response=None):
    return Turn(SERVER, text, response=response), None


def decisions(*entries, rules=None, **options):
    """The decision, or None, at each customer turn."""
    turns, scores = zip(*entries, strict=True)
    made = escalations(Dialogue("test", turns), scores, Escalator(rules, **options))
    return [decision for decision, score in zip(made, scores, strict=True) if score]


def reasons(*entries, **options):
    return [decision and decision.reason for decision in decisions(*entries, **options)]


def test_one_unhappy_turn_is_not_enough_but_one_angry_turn_is():
    assert reasons(said(negative=0.99, anger=0.1), said()) == [None, None]
    assert reasons(said(negative=0.99, anger=0.99)) == ["strong_negative"]


def test_unhappy_turns_add_up_only_while_they_are_recent_and_the_last_is_one():
    unhappy = said(negative=0.99)
    assert reasons(unhappy, said(), unhappy) == [None, None, "sustained_negative"]
    assert not any(reasons(unhappy, *[said()] * 11, unhappy))
    assert not any(reasons(unhappy, unhappy, said(positive=1.0), rules={"sustained_negative": {"turns": 3}}))


def test_sustained_negative_is_the_mean_of_negative_messages():
    def last(*negatives):
        rules = {"sustained_negative": {"threshold": 0.65, "within": 12}}
        return reasons(*(said(negative=negative) for negative in negatives), rules=rules)[-1]

    assert last(0.95, *[0.1] * 10, 0.55) == "sustained_negative"
    assert (last(0.6, 0.6), last(1.0, 0.39), last(0.39, 1.0)) == (None, None, None)


def test_a_models_thresholds_replace_the_defaults_and_the_config_overrides_them():
    entry, thresholds = said(negative=0.9, anger=0.3, request=0.1), {"strong_negative": 0.2, "retired": 0.1}
    assert reasons(entry) == [None]
    assert reasons(entry, thresholds=thresholds) == ["strong_negative"]
    assert reasons(entry, thresholds={"requested": 0.1}) == ["requested"]
    assert reasons(entry, thresholds=thresholds, rules={"strong_negative": {"threshold": 0.4}}) == [None]


def test_low_satisfaction_waits_some_turns_and_spares_a_customer_who_has_calmed_down():
    low = said(negative=0.5, unsatisfied=0.995, satisfied=0.0)
    rules = {"sustained_negative": False}
    assert reasons(low, low, low, rules=rules) == [None, None, "low_satisfaction"]
    assert not any(reasons(low, low, said(unsatisfied=0.995, satisfied=0.0), rules=rules))


def test_a_steep_fall_in_satisfaction_escalates():
    happy, fallen = said(unsatisfied=0.0, satisfied=1.0), said(negative=0.9, unsatisfied=1.0, satisfied=0.0)
    assert reasons(happy, fallen) == [None, "falling_satisfaction"]
    assert reasons(said(), fallen) == [None, None]


def test_a_person_is_requested_by_words_intent_or_payload():
    for entry in (said(request=0.99), said(intent="request_human"), said("/request_human", read=False)):
        assert reasons(entry) == ["requested"]
    assert reasons(said(intent="agent"), rules={"requested": {"intents": ["agent"]}}) == ["requested"]


@pytest.mark.parametrize(
    "reply",
    [
        bot("Wie bitte?", "utter_default"),
        *map(
            bot,
            [
                SORRY,
                "Could you rephrase?",
                "I couldn't find an answer to that.",
                "Something went wrong. Please try again.",
                "Opção inválida.",
                "这个问题我还在学习中",
                "Hmm, I don’t quite understand.",
                "抱歉，我没有听懂",
                "Lo siento, no te he entendido.",
                "Entschuldigung, das habe ich leider nicht verstanden.",
                "Désolé, je n’ai pas bien compris.",
                "Desculpe, não entendi.",
                "Scusa, non ho capito.",
                "Sorry, dat begrijp ik niet.",
                "Извините, я вас не понял.",
                "すみません、よく分かりませんでした。",
                "죄송합니다, 이해하지 못했어요.",
                "عذرًا، لم أفهم.",
            ],
        ),
    ],
)
def test_three_failures_to_understand_are_a_loop(reply):
    assert reasons(said("a"), reply, said("b"), reply, said("c"), reply, said("d")) == [
        None,
        None,
        None,
        "bot_loop",
    ]


@pytest.mark.parametrize(
    "reply",
    [
        "I understand. One moment.",
        "I can't get you a refund today.",
        "I couldn't find any Thai restaurants there.",
        "That voucher is invalid.",
        "Entendido.",
        "Ich habe verstanden.",
        "明白了",
    ],
)
def test_other_replies_are_no_failure_to_understand(reply):
    assert not any(reasons(*(entry for text in "abcd" for entry in (said(text), bot(f"{reply} ({text})")))))


@pytest.mark.parametrize(
    "texts",
    [
        ("ok", "got it", "will do", "Okkk, thanks!"),
        ("sure thing mate", "yep that works", "I'll try that now", "ok, thanks for your help"),
        ("ja gut, danke dir", "好的呢", "oui c'est parfait", "sí, vale pues"),
        ("好的", "嗯嗯", "知道了，谢谢", "👍🏽"),
        ("vale", "alles klar", "d’accord", "tá bom"),
        ("va bene", "is goed", "Хорошо, спасибо", "了解です"),
        ("알겠습니다", "حسنًا", "شكراً", "감사합니다"),
    ],
)
def test_acknowledgements_that_the_bot_has_no_intent_for_are_no_loop(texts):
    assert not any(
        reasons(*(one for text in texts for one in (said(text, intent="nlu_fallback"), bot(SORRY))))
    )


def test_an_acknowledgement_does_not_end_a_loop_and_a_question_that_starts_like_one_counts():
    texts = ("where is it", "ok", "ok but where", "???")
    entries = (one for text in texts for one in (said(text, intent="nlu_fallback"), bot(SORRY)))
    assert reasons(*entries) == [None, None, None, "bot_loop"]


def test_a_loop_is_over_once_the_bot_understands():
    failed = [said("a", intent="nlu_fallback"), bot(SORRY)] * 2
    assert reasons(*failed, said("b", intent="nlu_fallback"))[-1] == "bot_loop"
    assert reasons(*failed, said("b"), bot(SORRY), said("hours", intent="hours"))[-1] is None


def test_form_answers_that_nlu_calls_fallbacks_are_no_loop():
    entries = [
        entry
        for slot in ("name", "street", "city", "email")
        for entry in (said(slot, intent="nlu_fallback"), bot(f"And after {slot}?", f"utter_ask_{slot}"))
    ]
    assert not any(reasons(*entries))


def test_a_form_that_has_asked_three_times_still_gets_the_fourth_answer():
    asked = bot("For how many?", "utter_ask_guests")
    tries = [
        entry for text in ("some", "a few", "lots") for entry in (said(text, intent="nlu_fallback"), asked)
    ]
    assert reasons(*tries, said("2", intent="nlu_fallback"))[-1] is None
    assert reasons(*tries, said("I just told you", negative=0.6, intent="nlu_fallback"))[-1] == "bot_loop"


def test_the_same_reply_is_a_loop_only_when_it_is_unwelcome():
    def shopping(last):
        entries = [
            entry for item in ("milk", "eggs", "rye bread") for entry in (said(item), bot("Added. More?"))
        ]
        return reasons(*entries, last)[-1]

    assert shopping(said("tea")) is None
    assert shopping(said("that is not what I meant", negative=0.6)) == "bot_loop"


def test_the_same_question_with_the_same_answer_is_a_loop():
    def asking(*texts):
        return reasons(*(entry for text in texts for entry in (said(text), bot("See our website."))))[-1]

    assert asking("Where is my parcel?", "where is my parcel", "WHERE IS MY PARCEL?") == "bot_loop"
    assert asking("yes", "yes", "yes") is None
    assert asking(*(f"please cancel order number {number}" for number in (1041, 1042, 1043))) is None


@pytest.mark.parametrize(
    ("response", "negative", "reason"),
    [
        ("utter_hours", 0.6, "bot_loop"),
        ("utter_hours", 0.1, None),
        ("action_search", 0.6, None),
        (None, 0.6, None),
    ],
)
def test_variations_of_one_response_are_the_same_reply(response, negative, reason):
    entries = (one for text in "abc" for one in (said(text), bot(f"We open at 9 ({text}).", response)))
    assert reasons(*entries, said("d", negative=negative))[-1] == reason


@pytest.mark.parametrize(
    ("texts", "reason"),
    [
        (("QX4T9B", "qx4t9b", "it is QX4T9B"), "bot_loop"),
        (("es el 2025/00418", "2025/00418", "№2025/00418"), "bot_loop"),
        (("77120458", "77120459", "77120458"), None),
        (("20", "20", "20"), None),
        (("Leeds", "Leeds", "Leeds"), None),
        (("55123", "when does 55123 arrive", "cancel 55123"), None),
    ],
)
def test_a_number_given_three_times_is_a_loop_however_the_bot_asks(texts, reason):
    entries = (one for at, text in enumerate(texts) for one in (said(text), bot(f"Question {at}?")))
    assert reasons(*entries)[-1] == reason


@pytest.mark.parametrize(
    ("texts", "reason"),
    [
        (("YES", "yes", "Yes!", "YES"), "bot_loop"),
        (("3512 JK", "3512JK", "3512jk Utrecht", "that is it"), "bot_loop"),
        (("milk", "milk", "eggs", "tea"), None),
        (("[image]", "[image]", "[image]", "[image]"), None),
        (("1", "1", "12", "1"), None),
    ],
)
def test_the_same_reply_to_an_answer_that_is_typed_again_is_a_loop(texts, reason):
    assert reasons(*(one for text in texts for one in (said(text), bot("Next?"))))[-1] == reason


def test_swearing_for_joy_is_no_anger():
    assert reasons(
        said(negative=0.45, positive=0.54, anger=0.9), rules={"strong_negative": {"threshold": 0.3}}
    ) == [None]


def test_the_cooldown_holds_and_old_evidence_is_not_used_twice():
    angry, unhappy = said(negative=1.0, anger=1.0), said(negative=0.99)
    assert reasons(*[angry] * 4, cooldown=2) == ["strong_negative", None, None, "strong_negative"]
    assert reasons(*[unhappy] * 4, cooldown=0) == [None, "sustained_negative"] * 2


def test_a_hand_back_ends_the_cooldown():
    history, escalator = History(), Escalator()
    history.escalated()
    history.add(*said(request=1.0))
    assert (escalator.decide(history), escalator.repeated_request(history).reason) == (None, "requested")
    history.handed_back()
    history.add(*said(request=1.0))
    assert (escalator.decide(history).reason, escalator.repeated_request(history)) == ("requested", None)


@dataclass
class Mentions(Rule):
    reason = "mention"
    word: str

    def check(self, exchanges):
        if exchanges[-1].turn.text == "crash":
            raise RuntimeError
        return f"Says {self.word}." if self.word in exchanges[-1].turn.text else None


def test_a_users_rule_takes_settings_and_its_failure_spares_the_others():
    rules = {f"{__name__}.Mentions": {"word": "lawyer"}}
    assert reasons(said("hello"), said("my lawyer"), rules=rules) == [None, "mention"]
    assert reasons(said("crash", request=1.0), rules=rules) == ["requested"]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"sustained_negativ": {}}, "Did you mean `sustained_negative`"),
        ({"requested": {"treshold": 0.4}}, "Did you mean `threshold`"),
        ({"requested": {"threshold": 80}}, "must be a number from 0 to 1"),
        ({"requested": {"intents": "agent"}}, "must be a list"),
        ({"requested": {"shadw": True}}, "Did you mean `shadow`"),
        ({"requested": {"exempt_slots": "title"}}, "must be a list"),
        ({"legal": {"keywords": []}}, "one or more words"),
        ({"legal": {"keywords": ["*"]}}, "one or more words"),
        ({"legal": {"keywords": [911]}}, "quotes around any number"),
        ({"legal": {"words": ["lawyer"]}}, "any name with a list of `keywords`"),
        ({"requested": 0.5}, "expected settings"),
        ({"no.such.Rule": {}}, "cannot import it"),
        ({"json.JSONDecoder": {}}, "must be a subclass"),
        ({f"{__name__}.Mentions": {}}, "`word` is missing"),
    ],
)
def test_a_wrong_setting_names_its_cause(rules, message):
    with pytest.raises(SsaError, match=message):
        Escalator(rules)


ANGRY, ASKING = said(negative=1.0, anger=1.0), said(request=1.0)


def test_a_rule_in_shadow_mode_never_holds_back_a_live_one():
    options = {"handling": Handling(shadow=True), "rules": {"bot_loop": {"shadow": False}}}
    failed = [said("junk", negative=1.0, anger=1.0, intent="nlu_fallback"), bot(SORRY)]
    made = [one and (one.reason, one.shadow) for one in decisions(*failed * 3, ASKING, **options)]
    assert made == [("strong_negative", True), None, ("bot_loop", False), None]
    both = said(negative=1.0, anger=1.0, request=1.0)
    assert reasons(both, rules={"requested": {"shadow": True}}) == ["strong_negative"]


def test_the_cooldown_does_not_hold_back_an_action_that_has_not_run():
    assert reasons(ANGRY, ASKING) == ["strong_negative", None]
    rules = {"requested": {"action": "action_handoff"}}
    assert reasons(ANGRY, ASKING, ASKING, ANGRY, rules=rules) == ["strong_negative", "requested", None, None]


@pytest.mark.parametrize(
    ("keyword", "found", "other"),
    [
        ("sue", "I will SUE you.", "an issue with my suede shoes"),
        ("refund*", "still not refunded", "non-funded"),
        ("food poisoning", "I got food-poisoning", "food, not poisoning"),
        ("律师", "我要找律师了", "法律"),
        ("GDPR", "根据GDPR删除数据", "gdprs"),
        ("c++", "It is in C++.", "c"),
        ("can't breathe", "I can’t  breathe", "I can breathe"),
        ("cancel", "ＣＡＮＣＥＬ", "/cancel"),
        ("reclamación", "quiero poner una RECLAMACION", "reclamaciones"),
        ("avocat", "mon avo\u00adcat", "l'avocate"),
        ("şikayet*", "SİKAYETİM var", "şirket"),
        ("محامي", "سأكلم مُحامي", "حامي"),
        ("변호사", "변호사를 부르겠습니다", "간호사"),
        ("ガス", "ガスの匂いがする", "カス"),
        ("cancel* my *card", "cancelling my Mastercard", "cancel it, my card"),
    ],
)
def test_a_rule_on_keywords_matches_whole_words_under_its_own_name(keyword, found, other):
    assert reasons(said(other), said(found), rules={"ours": {"keywords": [keyword]}}) == [None, "ours"]


def test_an_exempt_message_neither_escalates_nor_counts_later():
    handling = Handling(exempt_intents=("report_symptoms",), exempt_slots=("title",))
    furious = {"negative": 1.0, "anger": 1.0, "request": 1.0}
    for before in (
        [said(**furious, intent="report_symptoms")],
        [said(**furious, slot="title")],
        [bot("Title?", "utter_ask_title"), said(**furious)],
        [bot("Title?", "utter_ask_ticket_form_title"), said(**furious)],
    ):
        assert reasons(*before, said(negative=1.0), ANGRY, handling=handling) == [
            None,
            None,
            "strong_negative",
        ]
    assert reasons(bot("Job?", "utter_ask_job_title"), ANGRY, handling=handling) == ["strong_negative"]


def test_a_button_or_a_rule_with_its_own_exemptions_still_escalates_in_an_exempt_slot():
    handling = Handling(exempt_slots=("title",))
    assert reasons(said("/request_human", slot="title"), handling=handling) == ["requested"]
    rules = {"requested": {"exempt_slots": []}}
    assert reasons(said(request=1.0, slot="title"), handling=handling, rules=rules) == ["requested"]


@dataclass
class Careless(Rule):
    reason = "careless"

    def check(self, exchanges):
        return {}[exchanges[-1].turn.text]


def test_a_rules_failure_is_logged_without_the_customers_words(caplog):
    secret = "4111 1111 1111 1111"
    assert reasons(said(secret), rules={f"{__name__}.Careless": {}}) == [None]
    assert "KeyError" in caplog.text
    assert secret not in caplog.text


@pytest.mark.parametrize("text", ["ok?", "yes", "is it", "thanks for nothing", "ok help", "this is not fine"])
def test_padding_alone_a_question_or_a_complaint_is_no_acknowledgement(text):
    said_thrice = [one for _ in range(3) for one in (said(text, intent="nlu_fallback"), bot(SORRY))]
    assert "bot_loop" in reasons(*said_thrice)
