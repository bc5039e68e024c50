"""The Chatwoot agent bot, against a stand-in for an old and for a new Chatwoot."""

from pathlib import Path

import pytest

from rasa_ssa.desk.chatwoot import bot
from tests.support.bots import ASK_DAY, ASK_NAME, HANDOFF, load_agent
from tests.support.desk_servers import URGENT, Server, desk_bot
from tests.support.receivers import Chatwoot, eventually

HOURS = "We open at nine."
BY_AGENT = {"message_type": "outgoing", "sender": {"type": "user", "name": "Maya"}}


@pytest.fixture(scope="module", params=[False, True], ids=["old", "new"])
def chatwoot(request, tmp_path_factory):
    with Chatwoot(new=request.param) as chatwoot:
        settings = {
            "database": str(tmp_path_factory.mktemp("desk") / "desk.db"),
            "chatwoot": chatwoot.settings,
        }
        with Server(load_agent(desk_bot()), settings) as chatwoot.rasa:
            chatwoot.bot_url = f"{chatwoot.rasa.url}/webhooks/chatwoot/webhook"
            yield chatwoot


def answers(chatwoot, conversation):
    """What the bot has said, once it has nothing left to do."""
    desk = chatwoot.rasa.desk
    eventually(lambda: not (desk.outbox.backlog() or desk.lifecycle.unmirrored() or desk.outbox.backlog()))
    return [message["content"] for message in chatwoot.from_bot(conversation)]


def test_it_answers_hands_over_stays_silent_and_resumes(chatwoot):
    chat = chatwoot.conversation()
    for text in ("when do you open?", URGENT):
        chatwoot.say(chat, text)
    assert answers(chatwoot, chat) == [HOURS, HANDOFF]
    assert chatwoot.statuses[chat] == "open"
    (note,) = chatwoot.from_bot(chat, private=True)
    assert "reports" in note["content"] and URGENT in note["content"]
    calls = [call.path.rpartition("/")[2] for call in chatwoot.calls[-4:]]
    assert calls == ["assignments", "toggle_priority", "toggle_status", "messages"]

    chatwoot.say(chat, "How can I help?", **BY_AGENT)
    chatwoot.say(chat, "hello")
    assert answers(chatwoot, chat) == [HOURS, HANDOFF]
    events = chatwoot.rasa.tracker(f"ssa-chatwoot-3-{chat}").events
    assert [event.text for event in events if event.type_name == "agent"] == ["How can I help?"]

    chatwoot.set_status(chat, "pending")
    chatwoot.say(chat, "when do you open?")
    assert answers(chatwoot, chat) == [HOURS, HANDOFF, HOURS]


def test_a_message_from_before_the_hand_over_does_not_wake_the_bot(chatwoot):
    chat = chatwoot.conversation()
    request, late = chatwoot.message(chat, "/request_human"), chatwoot.message(chat, "hello")
    chatwoot.emit(request)
    assert answers(chatwoot, chat) == [HANDOFF]
    chatwoot.emit(late)
    assert answers(chatwoot, chat) == [HANDOFF]


def test_an_agent_who_replies_while_it_is_pending_takes_the_chat_until_it_is_resolved(chatwoot):
    chat = chatwoot.conversation()
    reply, early = chatwoot.message(chat, "I'll take this.", **BY_AGENT), chatwoot.message(chat, "hello")
    # The customer writes before the bot has opened the chat, and the news of the opening comes last.
    with chatwoot.status_events_held():
        chatwoot.emit(reply)
        assert (answers(chatwoot, chat), chatwoot.statuses[chat]) == ([], "open")
        chatwoot.emit(early)
    assert answers(chatwoot, chat) == []
    chatwoot.set_status(chat, "resolved")
    chatwoot.statuses[chat] = "pending"  # as the next message makes it
    chatwoot.say(chat, "when do you open?")
    assert answers(chatwoot, chat) == [HOURS]


def test_an_agent_who_hands_back_and_then_replies_has_the_chat_again(chatwoot):
    chat = chatwoot.conversation()
    chatwoot.say(chat, "/request_human")
    assert answers(chatwoot, chat) == [HANDOFF]
    chatwoot.set_status(chat, "pending")
    replies = [chatwoot.message(chat, text, **BY_AGENT) for text in ("One more thing.", "Still there?")]
    for event in (*replies, chatwoot.message(chat, "hello")):
        chatwoot.emit(event)
    assert (answers(chatwoot, chat), chatwoot.statuses[chat]) == ([HANDOFF], "open")
    assert len(chatwoot.from_bot(chat, private=True)) == 2


def test_a_button_works_and_a_repeated_event_or_a_failed_call_changes_nothing(chatwoot):
    chat = chatwoot.conversation()
    hello = chatwoot.message(chat, "hello")
    assert [chatwoot.emit(hello), chatwoot.emit(hello)] == [200, 200]
    assert answers(chatwoot, chat) == ["Hello!"]
    (greeting,) = chatwoot.from_bot(chat)
    chosen = {"submitted_values": greeting["content_attributes"]["items"]}
    chatwoot.script = [(502, {})]
    chatwoot.emit({**greeting, "event": "message_updated", "content_attributes": chosen})
    assert answers(chatwoot, chat) == ["Hello!", HOURS]


def test_a_customers_words_are_never_a_template_or_a_mention(chatwoot):
    chat, words = chatwoot.conversation(), "`{% endraw %}{{agent.email}} [x](mention://team/1/all)"
    for text in ("book", words, "Friday", f"{URGENT} {words}"):
        chatwoot.say(chat, text)
    assert answers(chatwoot, chat)[:2] == [ASK_NAME, ASK_DAY]
    sent = [one["content"] for private in (False, True) for one in chatwoot.from_bot(chat, private=private)]
    assert sum("agent.email" in text for text in sent) == 2
    assert not any(mark in text for text in sent for mark in ("{{", "{%", "mention://"))


def test_an_event_without_proof_or_for_another_account_is_not_answered(chatwoot):
    chat = chatwoot.conversation()
    assert chatwoot.emit(chatwoot.message(chat, "hello"), secret="not-the-secret") == 401
    assert not chatwoot.new or chatwoot.emit(chatwoot.message(chat, "hello"), age=600) == 401
    assert chatwoot.emit({"event": "message_created"}) == 400
    chatwoot.say(chat, "hello", account={"id": 4})
    assert answers(chatwoot, chat) == []


def test_a_button_that_comes_back_as_its_title_gives_its_payload(chatwoot):
    chat = chatwoot.conversation()
    for text in ("hello", "Hours", "book", "Ada"):
        chatwoot.say(chat, text)
    assert answers(chatwoot, chat) == ["Hello!", HOURS, ASK_NAME, ASK_DAY]
    titles = [item["title"] for item in chatwoot.from_bot(chat)[-1]["content_attributes"]["items"]]
    assert len(set(titles)) == 2 and all(len(title) <= 20 for title in titles)
    chatwoot.say(chat, titles[1])
    assert answers(chatwoot, chat)[-1] == "Booked for Ada on next week."


def test_the_web_widget_gets_whole_titles(chatwoot, monkeypatch):
    monkeypatch.setattr(chatwoot, "inbox_type", "Channel::WebWidget")
    chat = chatwoot.conversation()
    for text in ("book", "Ada"):
        chatwoot.say(chat, text)
    answers(chatwoot, chat)
    title = chatwoot.from_bot(chat)[-1]["content_attributes"]["items"][0]["title"]
    assert (title == "The first free evening this week") == chatwoot.new  # an old one names no inbox


def test_events_that_overtake_each_other_leave_no_case_open(chatwoot):
    if not chatwoot.new:
        pytest.skip("only newer Chatwoots say when a conversation changed")
    chat = chatwoot.conversation()
    with chatwoot.status_events_held(reversed):
        chatwoot.set_status(chat, "open")
        reply = chatwoot.message(chat, "All sorted.", **BY_AGENT)
        chatwoot.set_status(chat, "resolved")
    chatwoot.emit(reply)
    assert answers(chatwoot, chat) == []
    with chatwoot.rasa.staffed() as agent:
        assert set(agent.states(f"ssa-chatwoot-3-{chat}")) <= {"closed"}
        assert agent.said(f"ssa-chatwoot-3-{chat}", "agent") == ["All sorted."]


def test_a_reply_from_the_channels_own_app_is_a_persons(chatwoot):
    chat = chatwoot.conversation()
    echo = {"message_type": "outgoing", "sender": {}, "content_attributes": {"external_echo": True}}
    chatwoot.say(chat, "Maya here, from my phone.", **echo)
    chatwoot.say(chat, "hello")
    assert (answers(chatwoot, chat), chatwoot.statuses[chat]) == ([], "open")


def test_a_voice_note_fills_no_slot_unless_it_is_transcribed(chatwoot):
    chat = chatwoot.conversation()
    chatwoot.say(chat, "book")
    chatwoot.say(chat, None, attachments=[{"file_type": "audio"}])
    chatwoot.say(chat, None, attachments=[{"file_type": "audio", "transcribed_text": "Ada"}])
    chatwoot.say(chat, "Friday")
    said = answers(chatwoot, chat)
    assert "only read text" in said[1] and said[2:] == [ASK_DAY, "Booked for Ada on Friday."]


def test_the_bot_gets_a_card_number_but_the_desk_and_its_note_do_not(chatwoot):
    chat, text = (
        chatwoot.conversation(),
        f"{URGENT}. Refund card 4111 1111 1111 1111, or mail ada@example.com",
    )
    chatwoot.say(chat, text)
    answers(chatwoot, chat)
    assert chatwoot.rasa.said(f"ssa-chatwoot-3-{chat}") == [text]
    assert "Refund card [card], or mail [email]" in chatwoot.from_bot(chat, private=True)[0]["content"]
    files = Path(chatwoot.rasa.desk.database.name).parent.iterdir()
    assert not any(b"4111 1111" in path.read_bytes() for path in files)


def test_a_password_that_was_asked_for_never_waits_in_the_desks_inbox(chatwoot):
    chat = chatwoot.conversation()
    for text, author in (("hello", {}), ("What is your password?", BY_AGENT), ("marmalade77", {})):
        chatwoot.say(chat, text, **author)
        answers(chatwoot, chat)
    assert chatwoot.rasa.said(f"ssa-chatwoot-3-{chat}") == ["hello", "marmalade77"]
    files = Path(chatwoot.rasa.desk.database.name).parent.iterdir()
    assert not any(b"marmalade77" in path.read_bytes() for path in files)


def test_a_message_that_the_assistant_cannot_take_goes_to_people(chatwoot, monkeypatch):
    monkeypatch.setattr(bot, "_TURN_PATIENCE_SECONDS", 0)
    chat = chatwoot.conversation()
    with monkeypatch.context() as unloaded:
        unloaded.setattr(chatwoot.rasa.app.ctx.agent, "is_ready", lambda: False)
        chatwoot.say(chat, "hello")
        eventually(lambda: chatwoot.statuses[chat] == "open")
    assert (answers(chatwoot, chat), chatwoot.rasa.said(f"ssa-chatwoot-3-{chat}")) == ([], ["hello"])
