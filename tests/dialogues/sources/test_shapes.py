"""The files that people have: each is read, or refused with options that read it."""

import json
import re
import shlex
import sqlite3

import pytest
from click.testing import CliRunner

from rasa_ssa.cli import main
from rasa_ssa.dialogues.files import ReadOptions, read_dialogues

CHAT = [("customer", "Where is my order"), ("server", "We sell gift cards"), ("customer", "That is no help")]
A, B, C = (text for _, text in CHAT)


def messages(roles=("user", "assistant", "user"), role="role", text="content", **shared):
    return [{role: who, text: words, **shared} for who, words in zip(roles, (A, B, C), strict=True)]


def saved(folder, content):
    path = folder / ("chats.csv" if isinstance(content, str) else "chats.json")
    path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return path


def outline(path, **options):
    chats = read_dialogues([path], ReadOptions(**options))
    return [[(turn.role, turn.text) for turn in chat.turns] for chat in chats]


def event_rows(sender):
    events = [{"event": "user" if role == "customer" else "bot", "text": text} for role, text in CHAT]
    events[1] = {"event": "bot", "text": None, "data": {"custom": {"text": B}}}
    events.insert(1, {"event": "action", "name": "action_cards"})
    return [(number, sender, one["event"], json.dumps(one)) for number, one in enumerate(events)]


PROMPT = {"role": "system", "content": "You are a shop assistant."}
TOOL_USE = [
    {"role": "assistant", "content": None, "tool_calls": [{"id": "c", "type": "function"}]},
    {"role": "tool", "tool_call_id": "c", "content": "{}"},
]
PARTS = [{"type": "text", "text": A}, {"type": "image_url", "image_url": {"url": "x"}}]
CHATWOOT = [("Contact", 0, A), ("", 2, "Assigned to Sam"), ("{}", "{}", B), ("Contact", 0, C)]
INTERCOM = [
    {"id": "2", "part_type": "note", "body": "<p>A time waster</p>", "author": {"type": "admin"}},
    {"id": "3", "part_type": "assignment", "body": f"<p>{B}</p>", "author": {"type": "admin"}},
    {"id": "4", "part_type": "comment", "body": f"<p>{C}</p>", "author": {"type": "user"}},
    {"id": "5", "part_type": "close", "body": None, "author": {"type": "admin"}},
]
SHAPES = {
    "openai": {"messages": [PROMPT, *messages()]},
    "openai with tools and parts": {
        "messages": [{"role": "user", "content": PARTS}, *TOOL_USE, *messages()[1:]]
    },
    "sharegpt": [{"id": "a", "conversations": messages(("human", "gpt", "human"), "from", "value")}],
    "gemini": {
        "contents": [{"role": one["role"], "parts": [{"text": one["content"]}]} for one in messages()]
    },
    "system as the bot": [
        {"dialogue_id": "a", "turns": messages(("USER", "SYSTEM", "USER"), "speaker", "utterance")}
    ],
    "rows under a key": {"meta": {"count": 3}, "data": messages(chat_id=7)},
    "rows under two keys": {"ok": True, "data": {"messages": messages(session_id="s")}},
    "chats under a key": {"users": [{"id": 1}], "conversations": [{"id": 7, "messages": messages()}]},
    "intercom json": {
        "id": "7",
        "source": {"id": "1", "body": f"<p>{A}</p>", "author": {"type": "user"}},
        "conversation_parts": {"type": "list", "conversation_parts": INTERCOM},
    },
    "intercom rows": "conversation_id,author_type,part_type,body\n"
    f"7,user,comment,{A}\n7,admin,note_and_reopen,Rude\n7,admin,assignment,\n"
    f"7,bot,comment,{B}\n7,user,comment,{C}",
    **{
        f"chatwoot {sender or 'template'}": "conversation_id,inbox_id,sender_type,message_type,content\n"
        + "".join(f"7,1,{who},{kind},{text}\n" for who, kind, text in CHATWOOT).format(sender, kind)
        for sender, kind in [("", 3), ("Captain::Assistant", 1), ("User", 1), ("AgentBot", "outgoing")]
    },
    "exchanges": f"session_id,user_msg,bot_reply\n1,{A},{B}\n1,{C},",
    "exchanges, reversed": f"chat,time,message,response\n1,2024-01-31 9:01,{C},\n1,2024-01-31 9:00,{A},{B}",
    "a flag for the role": f"chat,is_bot,text\n1,false,{A}\n1,true,{B}\n1,false,{C}",
    "a prompt in rows": f"chat,role,text\n1,system,Be nice\n1,user,{A}\n1,assistant,{B}\n1,user,{C}",
    "rasa's events": "id,sender_id,type_name,data\n"
    + "".join('{},{},{},"{}"\n'.format(*row[:3], row[3].replace('"', '""')) for row in event_rows("s")),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_common_shape_needs_no_options(tmp_path, caplog, shape):
    assert outline(saved(tmp_path, SHAPES[shape])) == [CHAT]
    assert not caplog.text


def test_rasa_xs_table_is_read(tmp_path):
    with sqlite3.connect(tmp_path / "x.db") as database:
        database.execute("CREATE TABLE conversation_event (id, conversation_id, type_name, data)")
        database.executemany("INSERT INTO conversation_event VALUES (?, ?, ?, ?)", event_rows("s"))
    assert outline(tmp_path / "x.db") == [CHAT]


def test_each_record_is_a_chat_with_its_own_rating_and_time(tmp_path):
    records = [{"id": "a", "rating": stars, "created_at": 1.7e9, "messages": messages()} for stars in (1, 5)]
    chats = read_dialogues([saved(tmp_path, records)])
    assert [(chat.id, chat.satisfaction, chat.started, len(chat.turns)) for chat in chats] == [
        ("a", "unsatisfied", 1.7e9, 3),
        ("a", "satisfied", 1.7e9, 3),
    ]


@pytest.mark.parametrize("chat", [messages(), {"log": messages()}])
def test_chats_may_be_keyed_by_their_ids(tmp_path, chat):
    assert outline(saved(tmp_path, {"a1": chat, "b2": chat})) == [CHAT, CHAT]


@pytest.mark.parametrize("content", [json.dumps([messages()] * 2), f"{json.dumps(messages())}\n" * 2])
def test_a_chat_may_be_a_bare_list(tmp_path, content):
    (tmp_path / "a.jsonl").write_text(content)
    assert outline(tmp_path / "a.jsonl") == [CHAT, CHAT]


def test_a_grade_in_another_tools_export_is_not_taken_for_ours(tmp_path, caplog):
    [chat] = read_dialogues([saved(tmp_path, "chat,role,text,grade,request\n1,user,Thanks,5,refund")])
    assert not chat.turns[0].is_labelled
    assert "`--column grade=grade`" in caplog.text


def rows(header, roles=("user", "bot", "user"), first="1", last=""):
    cells = (
        (first.format(number), role, text)
        for number, (role, text) in enumerate(zip(roles, (A, B, C), strict=True))
    )
    return header + "\n" + "".join(",".join(row) + last + "\n" for row in cells)


@pytest.mark.parametrize(
    "content",
    [
        rows("Vorgang,Wer,Nachricht"),
        rows("Vorgang Nr.,Von wem,Nachricht", ("Kunde", "Berater", "Kunde")),
        rows("chat,author,text", ("Maria O'Neil", "Shop Bot", "Maria O'Neil")),
        rows("chat,author,text", ("Maria", "bot", "Maria")),
        rows("chat,role,text", ("0", "1", "0")),
        rows("chat,role,text", ("user", "human", "user")),
        rows("chat,sender_type,text", ("Contact", "User", "Contact")),
        rows("line,role,text", first="{}"),
        rows("id,role,text,case", first="{}", last=",k7"),
        rows("chat,role,message,body", last=",x"),
        rows("chat,role,text,time", last=",01/02/2024 9:00"),
        rows("chat,role,text,time", last=",yesterday"),
        rows("chat,role,text,rating", last=",9"),
        rows("chat,role,text,rating", last=",0"),
        rows("chat,role,text,internal", last=",true"),
        f"Fall,Frage,Antwort\n1,{A},{B}\n1,{C},",
        rows("chat,author,text,response", ("Ann", "bot", "Ann"), last=",utter_a"),
        rows("chat,wer,was,rating", last=",4"),
        messages(),
        {"id": 1, "lines": messages(("Kunde", "Berater", "Kunde"), "wer", "was")},
        {"comments": messages((17, 4, 17), "author_id", "body", public=True)},
        {"turns": messages(("Ann", "Shop", "Ann"), text="text")},
    ],
)
def test_a_refusal_names_options_that_read_the_file(tmp_path, content):
    command = ["export", str(saved(tmp_path, content)), "--out", str(tmp_path / "out.jsonl")]
    refusal = CliRunner().invoke(main, command)
    assert refusal.exit_code == 1
    result = CliRunner().invoke(main, command + shlex.split(re.search("`(--.*?)`", refusal.output)[1]))
    assert result.exit_code == 0, refusal.output + result.output
    assert outline(tmp_path / "out.jsonl") == [CHAT], refusal.output


def test_roles_and_columns_can_be_named(tmp_path):
    path = saved(tmp_path, f"k,said,heard\n1,{A},{B}\n1,{C},")
    assert outline(path, columns={"conversation": "K", "customer": "said", "server": "heard"}) == [CHAT]
    path = saved(tmp_path, rows("chat,role,text", ("Ann", "Sam", "Ann")) + "1,Log,closed")
    [chat] = read_dialogues([path], ReadOptions(roles={"sam": "agent", "Log": "skip", "*": "customer"}))
    assert [turn.tags for turn in chat.turns] == [(), ("agent",), ()]


@pytest.mark.parametrize(
    ("column", "cell", "scale", "verdict"),
    [("Rating (1-10)", 4, None, "unsatisfied"), ("rating", 1, 1, "satisfied"), ("rating", 2, 3, "met")],
)
def test_a_rating_on_another_scale(tmp_path, column, cell, scale, verdict):
    path = saved(tmp_path, f"chat,role,text,{column}\n1,user,a,{cell}")
    assert next(read_dialogues([path], ReadOptions(scale=scale))).satisfaction == verdict
