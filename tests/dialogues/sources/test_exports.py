import csv
import io
import json
from datetime import datetime, timezone

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues import CUSTOMER, SERVER, Dialogue, Turn
from rasa_ssa.dialogues.files import read_dialogues
from rasa_ssa.tables.cells import read_moment

HEADER = ["conversation_id", "timestamp", "role", "text", "response_name", "rating"]
ROWS = [
    [7, datetime(2024, 1, 31, 23, 59, 0), "customer", 'Where is my "large" order,\nplease?', None, None],
    [8, datetime(2024, 2, 3, 9, 0, 10), "customer", "我的订单在哪里？", None, 4.5],
    [7, datetime(2024, 1, 31, 23, 59, 20), "bot", "We sell gift cards; want one?", "utter_gift", None],
    [7, datetime(2024, 2, 1, 0, 1, 0), "customer", "None", None, 1.5],
    [8, datetime(2024, 2, 3, 13, 1, 0), "bot", "明天送到。", "utter_eta", None],
]


def turn(row):
    _, at, role, text, response, _ = row
    seconds = at.replace(tzinfo=timezone.utc).timestamp()
    return Turn(CUSTOMER if role == "customer" else SERVER, text, response=response, timestamp=seconds)


EXPECTED = [
    Dialogue(str(name), tuple(turn(row) for row in ROWS if row[0] == name), verdict)
    for name, verdict in [(7, "unsatisfied"), (8, "satisfied")]
]


def saved(rows=ROWS, header=HEADER, *, dates="%Y-%m-%d %H:%M:%S", point=".", **dialect):
    def spell(cell):
        if isinstance(cell, datetime):
            return cell.strftime(dates)
        return str(cell).replace(".", point) if isinstance(cell, float) else cell

    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header, *([spell(cell) for cell in row] for row in rows)])
    return text.getvalue()


def read(folder, text, name="chats.csv"):
    (folder / name).write_bytes(text.encode())
    return list(read_dialogues([folder / name]))


@pytest.mark.parametrize(
    "text",
    [
        saved(),
        "\ufeff" + saved(delimiter=";", point=",", dates="%d.%m.%Y %H:%M:%S"),
        saved(delimiter="\t", dates="%m/%d/%Y %I:%M:%S %p"),
        saved(dates="%d/%m/%y %H:%M:%S", quoting=csv.QUOTE_ALL),
        saved(dates="%Y年%m月%d日 %H:%M:%S"),
        saved(dates="%b %d, %Y %H:%M:%S"),
        saved(dates="%H:%M:%S %d/%m/%Y"),
        saved(dates="%d.%m.%Y %H.%M.%S"),
        saved(dates="%Y年%m月%d日%H时%M分%S秒"),
        "Chat export\n\n" + saved() + ",,,,,\nTotal,,,,,6\n",
        saved(header=["ConversationId", "Sent At", "Speaker", "Message", "Action", "CSAT"]),
        saved(
            ROWS[-2::-1] + ROWS[-1:], ["Chat ID", "Created At (UTC)", "Role", "Body", "Action", "CSAT (1-5)"]
        ),
        saved([[float(row[0]), *row[1:]] for row in ROWS]),
    ],
)
def test_a_file_as_a_spreadsheet_saves_it_gives_the_same_chats(tmp_path, text):
    assert read(tmp_path, text) == EXPECTED


def test_a_workbook_gives_the_same_chats(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on this export"])
    sheet = book.create_sheet("Messages")
    for row in [HEADER, *ROWS]:
        sheet.append(row)
    book.save(tmp_path / "chats.xlsx")
    assert list(read_dialogues([tmp_path / "chats.xlsx"])) == EXPECTED


def test_json_with_an_object_a_message_gives_the_same_chats(tmp_path):
    messages = ({key: cell for key, cell in zip(HEADER, row, strict=True) if cell} for row in ROWS)
    lines = (json.dumps(message, default=str) for message in messages)
    assert read(tmp_path, "\n".join(lines), "messages.jsonl") == EXPECTED


@given(st.permutations(ROWS))
def test_the_order_of_rows_does_not_matter(tmp_path_factory, rows):
    chats = read(tmp_path_factory.mktemp("order"), saved(rows))
    assert sorted(chats, key=lambda chat: chat.id) == EXPECTED
    assert chats[0].id == str(rows[0][0])


@pytest.mark.parametrize(
    "text",
    [
        "chat,message_type,sender,text\n1,text,user,a\n1,text,bot,b\n1,text,user,c",
        "chat,turn,role,text\n1,10,user,c\n1,1,user,a\n1,2,bot,b",
        "chat,date,time,role,text\n1,1/31/24,11:59 PM,bot,b\n1,2/1/24,0:01,user,c\n1,1/31/24,9:00,user,a",
        "chat,date,time,role,text\n1,31.1.24,09.03.15,user,c\n1,31.1.24,09.01.15,user,a\n1,31.1.24,9.02,bot,b",
        "chat,date,time,role,text\n1,1/31/24 12:00 AM,9:01,bot,b\n1,1/31/24 12:00 AM,9:00,user,a\n"
        "1,1/31/24 12:00 AM,9:02,user,c",
        "chat,time,role,text\n1,23:58,user,a\n1,23:59,bot,b\n1,00:01,user,c",
        # Newest first, with the seconds dropped.
        "chat,time,role,text\n1,2024-01-31 9:01,user,c\n1,2024-01-31 9:00,bot,b\n1,2024-01-31 9:00,user,a",
        # Only the second chat shows that the newest is first.
        "chat,time,role,text\n1,1/31/24 9:05,user,c\n1,1/31/24 9:05,bot,b\n1,1/31/24 9:05,user,a\n"
        "2,1/31/24 9:01,bot,y\n2,1/31/24 9:00,user,x",
        "chat,time,role,text\n1,2024-01-31 9:02,user,c\n1,,bot,b\n1,2024-01-31 9:00,user,a",
        "id,chat,role,text\n13,1,user,c\n12,1,bot,b\n11,1,user,a",
        # Ids that are random, and numbers that start again, say nothing.
        "id,chat,role,text\n9,1,user,a\n5,1,bot,b\n2,1,user,c\n3,2,user,x\n8,2,bot,y",
        "chat,turn,role,text\n1,1,user,a\n1,2,bot,b\n1,1,user,c",
        "会话ID,日期,时间,角色,内容\n1,2024/1/31,下午2:02,用户,c\n1,2024/1/31,上午9:00,用户,a\n1,2024/1/31,下午2:01,客服,b",
    ],
)
def test_turns_are_put_in_order(tmp_path, text):
    assert [turn.text for turn in read(tmp_path, text)[0].turns] == ["a", "b", "c"]


def test_one_late_clock_does_not_hide_that_the_newest_is_first(tmp_path):
    chats = [[(0, "b"), (0, "a")], [(5, "d"), (6, "e"), (4, "c"), (0, "b"), (0, "a")]]
    chats += [[(1, "b"), (0, "a")]] * 20
    rows = (f"{chat},1/31/24 9:0{at},user,{text}\n" for chat, one in enumerate(chats) for at, text in one)
    read_chats = read(tmp_path, "chat,time,role,text\n" + "".join(rows))
    assert ["".join(turn.text for turn in chat.turns) for chat in read_chats[:2]] == ["ab", "abcde"]


def test_a_rating_on_a_row_of_its_own_is_not_a_turn(tmp_path):
    chats = read(tmp_path, "chat,role,text,rating\n1,user,hi,N/A\n2,user,hi,\n1,,,8/10\n2,user,,bad\n3,,,5")
    assert [(len(chat.turns), chat.satisfaction) for chat in chats] == [(1, "satisfied"), (1, "unsatisfied")]


@pytest.mark.parametrize(
    ("verdict", "ratings"),
    [
        (
            "unsatisfied",
            ["Very Dissatisfied", "1 - Terrible", "Bad with comment", "👎", "差评", "0/10", "２分"],
        ),
        ("met", ["Okay", "3 out of 5", "一般"]),
        ("satisfied", ["4/5", "Good", "Thumbs up", "非常满意", "5星"]),
        (None, ["Not rated", "Unoffered", "未评价"]),
    ],
)
def test_ratings_as_help_desks_word_them(tmp_path, verdict, ratings):
    rows = "".join(f"{number},user,hi,{rating}\n" for number, rating in enumerate(ratings))
    chats = read(tmp_path, f"chat,role,text,rating\n{rows}")
    assert [chat.satisfaction for chat in chats] == [verdict] * len(ratings)


@pytest.mark.parametrize(
    "text",
    [
        "chat,role,text\n1,lead,<p>I can&#39;t pay</p>\n1,note,Rude\n1,admin,<div>Try<br>again</div>",
        "chat,role,private,text\n1,incoming,false,I can't pay\n1,outgoing,TRUE,Rude\n1,outgoing,,Try again",
        "chat,role,public,text\n1,end-user,1,I can't pay\n1,agent,0,Rude\n1,agent,1,Try again",
    ],
)
def test_only_the_words_that_the_customer_saw_are_read(tmp_path, text):
    assert [turn.text for turn in read(tmp_path, text)[0].turns] == ["I can't pay", "Try again"]


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("chat,when,role,text\n1,2024-01-31,user,a", '"when" was not read. If it is the timestamp'),
        ("chat,role,text,NPS score\n1,user,a,4", "add `--column rating=nps_score`"),
        ("chat,time,role,text\n1,9:01,bot,b\n1,9:00,user,a", '"time" does not show the order'),
        ("chat,message_id,role,text\n1,m1,user,a\n1,m2,user,a\n1,m1,user,a", "the first on line 4: 1."),
    ],
)
def test_a_doubt_gets_a_warning(tmp_path, caplog, text, doubt):
    read(tmp_path, saved())
    assert not caplog.text
    read(tmp_path, text)
    assert doubt in caplog.text


def test_an_agent_is_a_person_only_where_there_is_also_a_bot(tmp_path):
    text = "chat,role,text\n1,End User,hi\n1,Agent,hello\n"
    assert read(tmp_path, text)[0].turns[1].tags == ()
    assert read(tmp_path, text + "2,bot,hello")[0].turns[1].tags == ("agent",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("chat,time,role,text\n1,01/02/2024 9:00,user,hi", 'line 2: "01/02/2024 9:00" could be day or month'),
        ("chat,time,role,text\n1,9:00 01/02/2024,user,hi", "could be day or month"),
        ("chat,date,time,role,text\n1,2024-01-31,05:20.0,user,hi", 'cannot read the time "05:20.0"'),
        ("chat,time,role,text\n1,31/01/2024,user,a\n1,01/31/2024,bot,b", "line 3: .* other rows do not"),
        ("chat,time,role,text\n1,yesterday,user,hi", 'line 2: cannot read the time "yesterday"'),
        (
            "chat,role,text,rating\n1,user,a,5\n1,bot,b,1",
            "line 3: .* unsatisfied here and satisfied on line 2",
        ),
        ("chat,role,text,rating\n1,user,a,2\n2,user,b,9", "line 3: the rating is '9'"),
        ("chat,sender_type,text\n1,Contact,a\n1,User,b", "User could be either side"),
        ("chat,role,text,private\n1,user,a,true", "line 2: a customer's message is marked private"),
        ("chat,role,text\n1,Maria,hi", "line 2: the role is 'Maria'"),
        ("chat,role,text\n1,user,a\n1,bot,b\n,user,c", 'line 4: "chat" is empty'),
        ("chat,role,text\n1.23457E+15,user,hi", "line 2: a spreadsheet has rounded"),
        ("sender_id,role,text\n1,user,a\n2,bot,b", '"sender_id" .* does not identify chats'),
        ("chat,role,message,body\n1,user,a,b", "message and body could each be the text"),
        ("chat,role,text\n1,user,\n1,bot,", "no column gives each message's text"),
        ("role,text\nuser,hi", "`--column conversation=`"),
        ("chat,role,text\n", "no dialogues"),
    ],
)
def test_an_ambiguous_export_stops_with_its_cause(tmp_path, text, cause):
    with pytest.raises(SsaError, match=cause):
        read(tmp_path, text)


@pytest.mark.parametrize(
    "cell",
    [
        "2024-01-31T18:00:00Z",
        "2024-01-31T23:30:00.000+05:30",
        "2024-01-31 13:00:00 -0500",
        "2024/1/31 下午6:00",
        "Wed, 31 Jan 2024 18:00:00 GMT",
        "6:00 PM 1/31/2024",
        "18:00 - 31/01/2024",
        "Wed 31/01/2024 6 p.m.",
        "18.00 Jan 31, 2024",
        "31/01/2024 18h00",
        "2024年1月31日下午6点",
        "2024-1-31 18:0:0",
        "2024-02-01 02:00 (UTC+8)",
        "2024-01-31 18:00 America/Danmarkshavn",
        "20240131 18:00",
        "2024-01-31 1800",
        "2024. 1. 31. 오후 6:00",
        "2024年1月31日 18時00分",
        "Wed Jan 31 19:00:00 +0100 2024",
        "Wed Jan 31 2024 19:00:00 GMT+0100 (Central European Standard Time)",
        "45322 18:00",
        "45322,75",
        1706724000,
        "1706724000000",
    ],
)
def test_spellings_of_one_moment(cell):
    assert read_moment(cell, None) == 1706724000


@pytest.mark.parametrize(
    "cell",
    [
        "01/02/2024 9:00",
        "Thu 9:00 01/02/2024",
        "2024-01-31 9.5",
        "2024-01-31 noon",
        "2024年1月31日 9点半",
        "2024年1月31日 晚上9:02",
        "1.7E+09",
        "2024",
        "14:05",
        "2 days ago",
    ],
)
def test_a_moment_is_never_read_in_part(cell):
    assert read_moment(cell, None) is None


def test_html_loses_its_tags_and_keeps_what_was_typed(tmp_path):
    cell = "<p dir=ltr><b>Un</b>happy<o:p></o:p>: I typed &lt;name&gt;.<br />2 < 3</p><!-- end --><p>Bye</p>"
    (chat,) = read(tmp_path, f"chat,role,text\n1,user,{cell}")
    assert chat.turns[0].text == "Unhappy: I typed <name>. 2 < 3 Bye"
