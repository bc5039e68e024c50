"""A bot with forms, a ResponseSelector, two-stage fallback and its own handoff, monitored or not."""

import random
from unittest.mock import AsyncMock, Mock

import pytest
from rasa.utils.endpoints import EndpointConfig
from rasa_sdk import Tracker

from rasa_ssa.actions.scores import latest_escalation
from rasa_ssa.dialogues.events import SLOTS
from tests.support.bots import ASK_DAY, ASK_NAME, FLAGGED, Chat, load_agent, rule, train_bot

OWN_HANDOFF = "Call us on 555."
INSULT = "you useless idiot, this is the worst service I have ever had!"
NLU = "".join(
    f"- intent: {intent}\n  examples: |\n    - {first}\n    - {second}\n"
    for intent, first, second in (
        ("faq/parking", "parking", "parking space"),
        ("faq/dogs", "dogs", "dogs allowed"),
        ("complain", "complaint", "complain"),
        ("human_handoff", "a human", "an agent"),
    )
)
COMPONENTS = [
    {"name": "WhitespaceTokenizer"},
    {"name": "CountVectorsFeaturizer"},
    {
        "name": "ResponseSelector",
        "epochs": 1,
        "random_seed": 1,
        "hidden_layers_sizes": {"text": [], "label": []},
    },
]
TWO_STAGE_ROUND = ["xyzzy", "/out_of_scope", "plugh", "/out_of_scope"]
CHATS = {
    "calm": (["hello", "parking?", "book", "Ada Quill", "Friday", "/greet", "a refund, please"], None),
    "own handoff": (
        ["hello", "I want to talk to a human", "dogs?", "I want to talk to a human"],
        "requested",
    ),
    "angry question": ([f"where is my refund {INSULT}", "when do you open?"], "strong_negative"),
    "angry retrieval": ([f"no parking again {INSULT}", "dogs?"], "strong_negative"),
    "angry form start": ([f"just book it {INSULT}", "Ada Quill", "Friday"], "strong_negative"),
    "angry form answer": (["book", "Ada Quill", f"Friday {INSULT}", "hello"], "strong_negative"),
    "angry digression": (["book", f"when do you open {INSULT}", "Ada Quill", "Friday"], "strong_negative"),
    "angry fallback": ([INSULT, "/hours", "hello"], "strong_negative"),
    "two rounds": ([*TWO_STAGE_ROUND, "frobnicate", "/out_of_scope", "zork", "/out_of_scope"], "bot_loop"),
    "one round": ([*TWO_STAGE_ROUND, "hello"], None),
    "acknowledgements": (["when do you open?", "ok", "got it", "will do", "ok then"], None),
}


def extend(domain, data):
    domain["intents"] += ["faq", "human_handoff", "complain"]
    mapping = {"type": "from_intent", "intent": "human_handoff", "value": True}
    domain["slots"]["wants_a_person"] = {"type": "any", "mappings": [mapping]}
    domain["forms"]["booking_form"]["ignored_intents"] = ["hours", "human_handoff"]
    domain["responses"]["utter_refund"].pop()  # the variation that tests a slot of ours
    domain["responses"] |= {
        "utter_faq/parking": [{"text": "Behind the house."}],
        "utter_faq/dogs": [{"text": "Dogs are welcome."}],
        "utter_ask_rephrase": [{"text": "In other words?"}],
        "utter_call_us": [{"text": OWN_HANDOFF}],
    }
    data["rules"] += [
        rule("faq", {"intent": "faq"}, {"action": "utter_faq"}),
        rule("complain", {"intent": "complain"}, {"action": "action_open_ticket"}),
        rule("handoff", {"intent": "human_handoff"}, {"action": "utter_call_us"}),
        rule(
            "unsure",
            {"intent": "nlu_fallback"},
            {"action": "action_two_stage_fallback"},
            {"active_loop": "action_two_stage_fallback"},
        ),
        rule(
            "digress",
            {"intent": "hours"},
            {"action": "utter_hours"},
            {"action": "booking_form"},
            {"active_loop": "booking_form"},
            condition=[{"active_loop": "booking_form"}],
        ),
    ]


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bot")  # shared, so that Rasa trains the ResponseSelector once
    return lambda **options: load_agent(
        train_bot(folder, edit=extend, nlu=NLU, components=COMPONENTS, **options)
    )


@pytest.fixture(scope="module")
def plain(load):
    return load(monitored=False)


@pytest.fixture(scope="module")
def monitored(load):
    return load()


@pytest.fixture(scope="module")
def acting(load):
    rules = {
        "requested": {"action": "utter_call_us"},
        "legal": {
            "keywords": ["lawyer"],
            "action": "utter_call_us",
            "interrupt": True,
            "exempt_slots": ["name"],
        },
    }
    return load(policy={"action": "action_open_ticket", "rules": rules})


def replay(agent, texts):
    """After each message: the replies, the bot's own slots in order, and the actions that stand."""
    chat, states = Chat(agent), []
    for text in texts:
        replies, tracker = chat.say(text), chat.tracker
        slots = [pair for pair in tracker.current_slot_values().items() if pair[0] not in (*SLOTS, "ticket")]
        actions = [event.action_name for event in tracker.applied_events() if event.type_name == "action"]
        states.append(([reply for reply in replies if reply != FLAGGED], slots, actions))
    return chat, states


@pytest.mark.parametrize("name", CHATS)
def test_by_default_replies_and_slots_are_the_same(plain, monitored, name):
    texts, reason = CHATS[name]
    chat, states = replay(monitored, texts)
    assert states == replay(plain, texts)[1]
    assert FLAGGED not in [event.get("text") for event in chat.events]
    assert chat.reasons == ([reason] if reason else [])


@pytest.mark.parametrize("status", [200, 500], ids=["works", "fails"])
@pytest.mark.parametrize("name", CHATS)
def test_an_action_runs_once_and_then_replies_and_slots_are_the_same(
    plain, acting, action_server, name, status
):
    action_server.status, acting.processor.action_endpoint = status, EndpointConfig(action_server.url)
    texts, reason = CHATS[name]
    chat, states = replay(acting, texts)
    assert states == replay(plain, texts)[1]
    ticketed = reason not in (None, "requested")
    runs = 2 if (name, status) == ("two rounds", 500) else 1  # its rule fires again, and nobody was told
    assert action_server.actions == (["action_open_ticket"] * runs if ticketed else [])
    assert (FLAGGED in [event.get("text") for event in chat.events]) == (ticketed and status == 200)


@pytest.mark.parametrize("seed", range(6))
def test_replies_and_slots_are_the_same_in_any_order_of_messages(plain, acting, action_server, seed):
    acting.processor.action_endpoint = EndpointConfig(action_server.url)
    texts = sorted({text for name, (chat, _) in CHATS.items() if name != "own handoff" for text in chat})
    texts = random.Random(seed).choices([*texts, "/restart", "/back", "/session_start", ""], k=12)
    assert replay(acting, texts)[1] == replay(plain, texts)[1]


@pytest.mark.parametrize("events", [[], [{"event": "slot", "name": "ticket", "value": 7}]], ids=len)
def test_an_action_that_the_bot_also_chooses_runs_once(acting, action_server, events):
    action_server.events, acting.processor.action_endpoint = events, EndpointConfig(action_server.url)
    Chat(acting).say(f"this is a complaint {INSULT}")
    assert action_server.actions == ["action_open_ticket"]


@pytest.mark.parametrize(
    "texts",
    [
        [INSULT, "/hours"],
        [INSULT, "/out_of_scope", "plugh", "/out_of_scope"],
        ["xyzzy", "/out_of_scope", f"my refund {INSULT}"],
        [f"my refund {INSULT}", "/back"],
    ],
    ids=["confirmed", "given up", "rephrased", "back"],
)
def test_what_the_action_set_outlasts_a_later_rewind(acting, action_server, monkeypatch, texts):
    # Rasa's scheduler serves one event loop, and each message here has its own.
    monkeypatch.setattr("rasa.core.jobs.scheduler", AsyncMock(return_value=Mock()))
    reminder = {
        "event": "reminder",
        "intent": "greet",
        "date_time": "2100-01-01T00:00:00+00:00",
        "name": "call",
    }
    action_server.events.append(reminder)
    acting.processor.action_endpoint = EndpointConfig(action_server.url)
    chat, _ = replay(acting, [*texts, "hello"])
    reminders = [event.name for event in chat.tracker.applied_events() if event.type_name == "reminder"]
    assert (chat.tracker.get_slot("ticket"), reminders) == (7, ["call"])


@pytest.mark.parametrize("text", [f"where is my refund {INSULT}", INSULT], ids=["answered", "fallback"])
def test_the_action_sees_the_message_and_its_slots_are_kept(acting, action_server, text):
    acting.processor.action_endpoint = EndpointConfig(action_server.url)
    chat = Chat(acting)
    assert chat.say(text)[0] == FLAGGED
    assert (action_server.trackers[0].latest_message["text"], chat.tracker.get_slot("ticket")) == (text, 7)


def test_an_interrupting_action_replaces_the_answer_except_in_an_exempt_slot(acting):
    chat = Chat(acting)
    chat.say("book")
    assert [chat.say("Ada the lawyer"), chat.reasons] == [[ASK_DAY], []]
    assert [chat.say("ask my lawyer"), chat.reasons] == [[OWN_HANDOFF], ["legal"]]
    assert chat.say("Friday") == ["Booked for Ada the lawyer on Friday."]


@pytest.fixture(scope="module")
def triggering(load):
    legal = {"keywords": ["lawyer"], "action": "action_open_ticket"}
    return load(policy={"trigger_intent": "human_handoff", "rules": {"legal": legal}})


@pytest.mark.parametrize("before", [[], ["hello"], ["book"], ["xyzzy"]], ids=str)
def test_a_triggered_intent_is_answered_as_if_the_customer_had_sent_it(plain, triggering, before):
    after = ["Ada Quill", "Friday", "hello"]
    chat, states = replay(triggering, [*before, INSULT, *after])
    assert states == replay(plain, [*before, "/human_handoff", *after])[1]
    assert (OWN_HANDOFF in states[len(before)][0], chat.reasons) == (True, ["strong_negative"])


def test_the_intent_is_triggered_after_the_action_and_never_twice(triggering, action_server):
    triggering.processor.action_endpoint = EndpointConfig(action_server.url)
    chat = Chat(triggering)
    assert [chat.say("ask my lawyer"), chat.tracker.get_slot("ticket")] == [[FLAGGED, OWN_HANDOFF], 7]
    assert latest_escalation(Tracker.from_dict({"sender_id": "", "events": chat.events})).reason == "legal"
    assert chat.say("I want to talk to a human") == [OWN_HANDOFF]


def test_asking_again_starts_the_handoff_again_only_if_the_bot_has_no_answer_of_its_own(triggering):
    chat = Chat(triggering)
    assert chat.say("/request_human") == chat.say("/request_human") == [OWN_HANDOFF]
    assert chat.say("I want to talk to a real person about my refund") == ["Refunds take five days."]


def test_an_outburst_within_the_bots_own_handoff_does_not_start_it_again(triggering):
    chat = Chat(triggering)
    assert chat.say("/human_handoff") == [OWN_HANDOFF]
    assert chat.say(f"when do you open {INSULT}") == ["We open at nine."]
    assert chat.reasons == ["strong_negative"]


@pytest.mark.parametrize(
    ("before", "reply"), [([], ASK_NAME), (["book", "Ada", "Friday"], "Booked for Ada on Friday.")]
)
def test_a_form_that_the_action_starts_runs_as_usual(acting, action_server, before, reply):
    action_server.events = [{"event": "followup", "name": "booking_form"}]
    acting.processor.action_endpoint = EndpointConfig(action_server.url)
    assert replay(acting, [*before, INSULT])[1][-1][0] == [reply]
