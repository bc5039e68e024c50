"""The files that people have: each is read, or refused with options that read it."""

import csv
import io
import json
import re
import shlex
import sqlite3

import pytest
from click.testing import CliRunner

from rasa_ssa.cli import main
from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.files import ReadOptions, read_dialogues

CHAT = [("customer", "Where is my order"), ("server", "We sell gift cards"), ("customer", "That is no help")]
A, B, C = (text for _, text in CHAT)


def messages(roles=("user", "assistant", "user"), role="role", text="content", **shared):
    return [{role: who, text: words, **shared} for who, words in zip(roles, (A, B, C), strict=True)]


def table(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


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
PARTS = [
    {"type": "reasoning", "text": "Hm"},
    {"type": "text", "text": A},
    {"type": "image_url", "image_url": {"url": "x"}},
]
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
    "notices beside an agent": "chat,role,text\n1,system,Chat started\n"
    f"1,visitor,{A}\n1,system,Sam joined\n1,agent,{B}\n1,visitor,{C}\n1,system,Chat closed",
    "langchain": [
        {"session_id": "s", "message": {"type": one["role"], "data": {"content": one["content"]}}}
        for one in messages(("human", "ai", "human"))
    ],
    "people listed apart": {
        "users": [{"id": "a", "type": "customer"}, {"id": "b", "type": "agent"}],
        "thread": {
            "events": [
                *messages("aba", "author_id", "text", type="message"),
                {"author_id": "b", "text": "Rude", "visibility": "agents"},
            ]
        },
    },
    "a ticket's requester": {
        "requester_id": 7,
        "assignee": {"id": 4, "role": "agent"},
        "fields": [{"name": "size", "value": "M"}],
        "comments": messages((7, 4, 7), "author_id", "body", type="Comment"),
    },
    "text deep in parts": [
        {"thread_id": 1, "actor_type": one["role"], "message_parts": [{"text": {"value": one["content"]}}]}
        for one in messages()
    ],
    "a tool's result as the user": {
        "messages": [{"role": "user", "content": [{"type": "tool_result", "content": "42"}]}, *messages()]
    },
    "messages under their ids": {
        "title": "An order",
        "id": 1,
        "mapping": {"root": {"message": None}}
        | {f"n{number}": {"message": one} for number, one in enumerate(messages())},
    },
    "a list for each column": {
        "id": 1,
        "turns": {"speaker": ["user", "bot", "user"], "utterance": [A, B, C]},
    },
    "a data frame": {"columns": ["chat", "role", "text"], "data": [[1, *turn] for turn in CHAT]},
    "pairs": {"id": 1, "history": [[A, B], [C, None]]},
    "an exchange after its history": {"history": messages()[:2], "question": C, "answer": None},
    "json in a cell": table(["id", "messages"], [1, json.dumps(messages())]),
    "a chat in a cell of text": table(["id", "content"], [1, json.dumps({"activities": messages()})]),
    "python in a cell": table(["id", "messages"], [1, repr(messages())]),
    "a message in a cell": table(["chat", "message"], *([1, json.dumps(one)] for one in messages())),
    "a transcript in a cell": table(
        ["id", "log"], [1, f"(9:00) Visitor: {A}\n(9:01) Bot: {B}\n(9:02) Visitor: {C}"]
    ),
    "numbered columns": f"id,User 1,Bot 1,User 2,Bot 2\n1,{A},{B},{C},",
    "an id on the first row only": f"chat,role,text\n1,user,{A}\n,bot,{B}\n,user,{C}",
    "from and to": f"From,To,Direction,Body\n7,9,inbound,{A}\n9,7,outbound-api,{B}\n7,9,inbound,{C}",
    "links to the message before": "post_id,in_reply_to,inbound,text\n"
    f"5,,True,{A}\n3,5.0,False,{B}\n9,3.0,True,{C}",
    "an unknown name for the role": f"chat,type,Wer,text\n1,a,Kunde,{A}\n1,a,Bot,{B}\n1,a,Kunde,{C}",
    "an unknown name for the time": "chat,role,text,timestamp_ms\n"
    f"1,user,{C},1710410402000\n1,bot,{B},1710410401000\n1,user,{A},1710410400000",
    "a log with other events": "sender_id,type_name,text\n"
    f"1,action,\n1,user,{A}\n1,action,\n1,bot,{B}\n1,slot,\n1,user,{C}",
    # Columns that only look like the speaker, a reply or a link.
    "a status": f"chat,status,from,text\n1,sent,user,{A}\n1,received,bot,{B}\n1,sent,user,{C}",
    "who had the chat": f"chat,question,answer,handled_by\n1,{A},{B},bot\n1,{C},,human",
    "the bot's name": "chat,bot,party,message\n"
    f"1,Sam de Poe,user,{A}\n1,Sam de Poe,bot,{B}\n1,Sam de Poe,user,{C}",
    "a quoted message": f"id,reply_to,user_id,role,text\n1,,7,user,{A}\n2,,7,bot,{B}\n3,2,7,user,{C}",
    "rasa's events": "id,sender_id,type_name,data\n"
    + "".join('{},{},{},"{}"\n'.format(*row[:3], row[3].replace('"', '""')) for row in event_rows("s")),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_common_shape_needs_no_options(tmp_path, caplog, shape):
    assert outline(saved(tmp_path, SHAPES[shape])) == [CHAT]
    assert not caplog.text


def test_system_is_the_bot_if_it_answers_customers_before_an_agent_does(tmp_path):
    said = [*messages(("user", "system", "user")), {"role": "agent", "content": "Sam here"}]
    assert outline(saved(tmp_path, {"messages": said})) == [[*CHAT, ("server", "Sam here")]]


def test_several_prompts_are_no_turns(tmp_path):
    assert outline(saved(tmp_path, {"messages": [PROMPT, PROMPT, messages()[0]]})) == [CHAT[:1]]


def test_one_refusal_gives_a_side_to_every_name_in_a_dialogue_file(tmp_path):
    chats = [{"turns": messages((name, "Sam", name), text="text")} for name in ("Ann", "Bob", "Eve")]
    with pytest.raises(SsaError, match=re.escape("`--role Sam=server --role '*=customer'`")):
        outline(saved(tmp_path, chats))
    assert outline(saved(tmp_path, chats), roles={"Sam": "server", "*": "customer"}) == [CHAT] * 3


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
        {"dialog": [A, B, C]},
        rows("chat,name,text,user_country", ("Ann", "Sam", "Ann"), last=",IN"),
        rows("chat,from,text,user_type", ("Ann", "Sam", "Ann"), last=",guest"),
        {"log": [{"text": text, "metadata": {}} for text in (A, B, C)]},
        f"chat,Bot says,Customer says\n1,{B},{A}\n1,,{C}",
        f"chat,author_id,text\n1,u7,{A}\n1,,{B}\n1,u7,{C}",
        rows("chat,role,text", ("customer", "user", "customer")),
        rows("chat,role,text,sentiment", last=",-0.4"),
        rows("Vorgang,Name,Was,time", ("Ann", "Sam", "Ann"), last=",01/02/2024 9:00"),
        [
            {"session": "s", "request": {"input": {"text": asked}}, "result": {"echo": asked, "lines": said}}
            for asked, said in ((A, [{"text": B}]), (C, []))
        ],
        {"turns": messages(("Ann", "Shop", "Ann"), text="text")},
        {"turns": messages(text="text", sentiment="angry")},
        {"turns": messages(text="text"), "rating": "so-so"},
        rows("chat,role,text,rating", last=",so-so"),
        rows("chat,role,text,satisfaction", last=",so-so"),
        "chat,name,text,time\n"
        f"1,Sam,{B},2024-01-31 9:01\n1,Ann,{A},2024-01-31 9:00\n1,Ann,{C},2024-01-31 9:02",
    ],
)
def test_a_refusal_names_options_that_read_the_file(tmp_path, content):
    command = ["export", str(saved(tmp_path, content)), "--out", str(tmp_path / "out.jsonl")]
    refusal = CliRunner().invoke(main, command)
    assert refusal.exit_code == 1
    result = CliRunner().invoke(main, command + shlex.split(re.search("`(--.*?)`", refusal.output)[1]))
    assert result.exit_code == 0, refusal.output + result.output
    assert outline(tmp_path / "out.jsonl") == [CHAT], refusal.output


def test_a_refusal_tells_agents_from_customers_and_quotes_each_side_masked(tmp_path):
    said = [(1, "Sam", "Hello"), (1, "Ann", "I am jo@example.com"), (2, "Sam", "Hi"), (2, "Bob", "Hi")]
    said += [(3, "Kim (Support)", "Hello"), (3, "Eve", "Hi")]
    with pytest.raises(SsaError) as refusal:
        outline(saved(tmp_path, table(["chat", "author", "text"], *said)))
    assert "`--role Sam=server --role 'Kim (Support)=server' --role '*=customer'`" in str(refusal.value)
    assert "the server says 'Hello', and a customer says 'I am [email]'" in str(refusal.value)


@pytest.mark.parametrize(
    ("lines", "chats"),
    [
        (
            [
                "14/03/2024, 9:00 - Chats are encrypted",
                "14/03/2024, 9:00 - Ann: {}",
                "14/03/2024, 9:01 - Shop: {}",
                "14/03/2024, 9:02 - Ann: {}",
            ],
            1,
        ),
        (
            [
                "[3/14/24, 9:00:00\u202fAM] Ann: {}",
                "[3/14/24, 9:01:00\u202fAM] Shop: {}",
                "[3/14/24, 9:02:00\u202fAM] Ann: {}",
            ],
            1,
        ),
        (["Our chat", "", "Ann: {}", "", "Shop：{}", "", "Ann: {}"], 1),
        (["Ann: {}", "Shop: {}", "Ann: {}", ""] * 2, 2),
    ],
)
def test_a_text_file_with_a_speaker_on_each_line(tmp_path, lines, chats):
    (tmp_path / "chat.txt").write_text("\n".join(lines).format(*[A, B, C] * 2), "utf-8")
    assert outline(tmp_path / "chat.txt", roles={"Shop": "bot", "*": "customer"}) == [CHAT] * chats


@pytest.mark.parametrize("text", ["User: hi\nBot: hello\nUser: why", '{"text": "a"}', "['a', 'b']"])
def test_what_a_customer_pasted_stays_their_text(tmp_path, text):
    as_rows = table(["chat", "role", "text"], [1, "user", text], [1, "bot", B])
    as_json = {"conversations": [{"from": "human", "value": text}, {"from": "gpt", "value": B}]}
    for content in (as_rows, as_json):
        assert outline(saved(tmp_path, content)) == [[("customer", text), ("server", B)]]


def test_a_list_of_messages_from_several_chats_is_not_taken_for_one(tmp_path):
    path = saved(tmp_path, {"messages": [*messages(SupportCaseId="a"), *messages(SupportCaseId="b")]})
    with pytest.raises(SsaError, match="`--column conversation=supportcaseid`"):
        outline(path)


def test_a_table_of_transcripts_may_be_a_text_file(tmp_path):
    content = table(["id", "log"], *([number, f"User: {A}\nBot: {B}\nUser: {C}"] for number in (1, 2)))
    (tmp_path / "chats.txt").write_text(content)
    assert outline(tmp_path / "chats.txt") == [CHAT, CHAT]


def test_a_time_that_would_shuffle_a_chat_is_not_taken_unasked(tmp_path, caplog):
    times = ("2020-01-01 9:00", "2019-01-01 9:00", "2020-01-01 9:00")
    content = table(
        ["chat", "role", "text", "joined_time"],
        *([1, *turn, at] for turn, at in zip(CHAT, times, strict=True)),
    )
    assert outline(saved(tmp_path, content)) == [CHAT]
    assert "`--column timestamp=joined_time`" in caplog.text


def test_rated_transcripts_beside_another_file_are_chats_and_not_only_ratings(tmp_path):
    path = saved(tmp_path, table(["chat", "rating", "log"], [1, 5, f"User: {A}\nBot: {B}"]))
    chats = read_dialogues([path, saved(tmp_path, {"messages": messages()})])
    assert [(len(chat.turns), chat.satisfaction) for chat in chats] == [(2, "satisfied"), (3, None)]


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
