"""Escalation inside a real Rasa agent."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from rasa.shared.core.events import ActionExecuted, ActionReverted, ConversationResumed
from rasa.shared.exceptions import InvalidConfigException
from rasa_sdk import Tracker

from rasa_ssa.actions.scores import latest_escalation, latest_score
from rasa_ssa.escalation import Escalator
from tests.support.bots import ASK_DAY, ASK_NAME, FALLBACK, FLAGGED, HANDOFF, Chat, load_agent, train_bot

FURIOUS = "You useless piece of junk, this is the worst service I have ever had!"
CALM_CHAT = [
    "hello",
    "when do you open?",
    "xyzzy",
    "book",
    "Ada Quill",
    "Friday",
    "/greet",
    "a refund, please",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("bot")  # shared, so that Rasa's training cache is too


@pytest.fixture(scope="module")
def flagging(folder):
    return load_agent(train_bot(folder))


@pytest.fixture(scope="module")
def pausing(folder):
    return load_agent(train_bot(folder, policy={"pause": True}))


@pytest.fixture(scope="module")
def stock(folder):
    return load_agent(train_bot(folder, monitored=False))


def actions_of(chat):
    return [(event["name"], event["policy"]) for event in chat.events if event["event"] == "action"]


def hand_back(chat):
    tracker = chat.tracker
    # A bare resume would lie after the last `action_listen`, where the rewind of a fallback undoes it.
    for event in (ActionReverted(), ConversationResumed(), ActionExecuted("action_listen")):
        tracker.update(event)
    chat.save(tracker)


def test_a_calm_chat_gets_the_same_predictions_as_without_monitoring(flagging, stock):
    monitored, plain = Chat(flagging), Chat(stock)
    assert [monitored.say(text) for text in CALM_CHAT] == [plain.say(text) for text in CALM_CHAT]
    assert actions_of(monitored) == actions_of(plain)
    assert monitored.escalations == []


def test_a_response_sees_the_sentiment_of_the_same_turn(flagging):
    chat = Chat(flagging)
    assert chat.say("How long does a refund take?") == ["Refunds take five days."]
    assert chat.say("I am a bit disappointed, I still have no refund.") == [
        "I am sorry. Refunds take five days."
    ]
    assert chat.say("/refund") == ["Refunds take five days."]


def test_with_nobody_to_take_the_chat_it_is_flagged_once_and_the_bot_carries_on(flagging):
    chat = Chat(flagging)
    assert chat.say(FURIOUS) == [FLAGGED]
    assert chat.say(FURIOUS) == [FALLBACK]
    assert chat.say("when do you open?") == ["We open at nine."]
    assert chat.reasons == ["strong_negative"]
    assert not chat.tracker.is_paused()


def test_asking_again_in_the_cooldown_is_answered_but_is_no_new_escalation(flagging):
    chat = Chat(flagging)
    assert [chat.say("/request_human"), chat.say("let me talk to a human")] == [[FLAGGED], [FLAGGED]]
    assert chat.reasons == ["requested"]


def test_it_escalates_again_after_the_cooldown(flagging):
    chat = Chat(flagging)
    chat.say("/request_human")
    for text in ["/greet", "/hours"] * 4:
        chat.say(text)
    assert chat.tracker.get_slot("ssa_escalation") is None
    assert chat.say("/request_human") == [FLAGGED]
    assert chat.reasons == ["requested", "requested"]


def test_fallbacks_count_although_they_are_rewound(flagging):
    chat = Chat(flagging)
    assert [chat.say(text) for text in ("parking", "car park", "garage")] == [
        [FALLBACK],
        [FALLBACK],
        [FLAGGED],
    ]
    assert chat.reasons == ["bot_loop"]


def test_in_a_form_the_escalating_message_fills_no_slot_and_the_form_asks_again(flagging):
    chat = Chat(flagging)
    assert [chat.say("book"), chat.say("Ada Quill")] == [[ASK_NAME], [ASK_DAY]]
    assert chat.say("Get me a real person") == [FLAGGED, ASK_DAY]
    assert chat.say("Friday") == ["Booked for Ada Quill on Friday."]


def test_a_paused_chat_is_scored_in_silence_and_resumes_at_the_first_message(pausing):
    chat = Chat(pausing)
    assert chat.say("I want to speak to a human") == [HANDOFF]
    assert chat.say(FURIOUS) == []
    assert chat.scores[-1]["sentiment"]["negative"] > 0.5
    hand_back(chat)
    assert chat.say("xyzzy") == [FALLBACK]
    assert chat.say("when do you open?") == ["We open at nine."]
    assert chat.say("/request_human") == [HANDOFF]
    assert chat.reasons == ["requested", "requested"]
    assert chat.tracker.is_paused()


def test_pausing_in_a_form_keeps_the_form_and_its_slots(pausing):
    chat = Chat(pausing)
    chat.say("book")
    assert chat.say("Get me a real person") == [HANDOFF]
    assert (chat.tracker.get_slot("name"), chat.tracker.active_loop_name) == (None, "booking_form")
    hand_back(chat)
    assert chat.say("Ada Quill") == [ASK_DAY]


def expire(chat):
    tracker = chat.tracker
    for event in tracker.events:
        event.timestamp -= 2 * 3600
    chat.save(tracker)


@pytest.mark.parametrize("start_over", [expire, lambda chat: chat.say("/restart")], ids=["expiry", "restart"])
def test_a_new_session_starts_with_fresh_scores_and_no_cooldown(flagging, start_over):
    chat, fresh = Chat(flagging), Chat(flagging)
    chat.say("/greet")  # Rasa dates a session by its last message that was not rewound
    chat.say("/request_human")
    start_over(chat)
    assert chat.say("hello") == fresh.say("hello") == ["Hello!"]
    assert chat.scores[-1] == fresh.scores[-1]
    assert chat.tracker.get_slot("ssa_escalation") is None
    chat.say("/request_human")
    assert chat.tracker.get_slot("ssa_escalation") == "requested"  # which a cooldown would leave empty


def test_shadow_mode_records_and_changes_nothing(folder, stock):
    chat, plain = Chat(load_agent(train_bot(folder, policy={"shadow": True, "pause": True}))), Chat(stock)
    texts = ["hello", FURIOUS, FURIOUS, "when do you open?"]
    assert [chat.say(text) for text in texts] == [plain.say(text) for text in texts]
    assert [(record["reason"], record["shadow"]) for record in chat.escalations] == [
        ("strong_negative", True)
    ]


@pytest.fixture(scope="module")
def ticketing_archive(folder):
    return train_bot(folder, policy={"action": "action_open_ticket", "pause": True})


@pytest.fixture
def action_server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            call = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.trackers.append(Tracker.from_dict(call["tracker"]))
            self.send_response(server.status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(
                b'{"events": [{"event": "slot", "name": "ticket", "value": 7}], "responses": []}'
            )

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.trackers, server.status, server.url = [], 200, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_custom_action_sees_the_scores_and_reason_and_keeps_its_slots(ticketing_archive, action_server):
    chat = Chat(load_agent(ticketing_archive, action_server.url))
    assert chat.say(FURIOUS) == [HANDOFF]
    (seen,) = action_server.trackers
    assert seen.get_slot("ssa_sentiment") == latest_score(seen).sentiment.label == "negative"
    assert latest_escalation(seen).reason == "strong_negative"
    assert (chat.tracker.get_slot("ticket"), chat.tracker.is_paused()) == (7, True)


def test_the_bot_is_not_paused_when_the_action_that_tells_someone_fails(ticketing_archive, action_server):
    action_server.status = 500
    chat = Chat(load_agent(ticketing_archive, action_server.url))
    assert chat.say(FURIOUS) == [FLAGGED]
    assert chat.say("hello") == ["Hello!"]


def test_a_failure_in_deciding_costs_no_turn(flagging, monkeypatch):
    monkeypatch.setattr(Escalator, "decide", lambda *_: 1 / 0)
    assert Chat(flagging).say("hello") == ["Hello!"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"policy": {"cooldwn": 3}}, "Did you mean `cooldown`"),
        ({"policy": {"rules": {"bot_loop": {"repeats": 0}}}}, "`repeats` is 0, but must be"),
        ({"policy": {"action": "action_missing"}}, "`action_missing` is not in the domain"),
        ({"edit": lambda domain, _: domain["slots"].pop("ssa_escalation")}, "no slot ssa_escalation"),
    ],
)
def test_a_wrong_set_up_fails_training_with_its_cause(folder, options, message):
    with pytest.raises(InvalidConfigException, match=message):
        train_bot(folder, **options)
