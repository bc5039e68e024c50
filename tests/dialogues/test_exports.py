import csv
import io
import json
from datetime import datetime, timezone

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rasa_ssa.cells import read_moment
from rasa_ssa.dialogues import CUSTOMER, SERVER, Dialogue, Turn
from rasa_ssa.dialogues.files import read_dialogues
from rasa_ssa.errors import SsaError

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
        "Chat export\n\n" + saved() + ",,,,,\nTotal,,,,,6\n",
        saved(header=["ConversationId", "Sent At", "Speaker", "Message", "Action", "CSAT"]),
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
    lines = (json.dumps(dict(zip(HEADER, row, strict=True)), default=str) for row in ROWS)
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
        "chat,time,role,text\n1,23:58,user,a\n1,23:59,bot,b\n1,00:01,user,c",
        # Newest first, with the seconds dropped.
        "chat,time,role,text\n1,2024-01-31 9:01,user,c\n1,2024-01-31 9:00,bot,b\n1,2024-01-31 9:00,user,a",
    ],
)
def test_turns_are_put_in_order(tmp_path, text):
    assert [turn.text for turn in read(tmp_path, text)[0].turns] == ["a", "b", "c"]


def test_a_rating_on_a_row_of_its_own_is_not_a_turn(tmp_path):
    chats = read(tmp_path, "chat,role,text,rating\n1,user,hi,N/A\n2,user,hi,\n1,,,8/10\n2,user,,bad\n3,,,5")
    assert [(len(chat.turns), chat.satisfaction) for chat in chats] == [(1, "satisfied"), (1, "unsatisfied")]


def test_an_agent_is_a_person_only_where_there_is_also_a_bot(tmp_path):
    text = "chat,role,text\n1,End User,hi\n1,Agent,hello\n"
    assert read(tmp_path, text)[0].turns[1].tags == ()
    assert read(tmp_path, text + "2,bot,hello")[0].turns[1].tags == ("agent",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("chat,time,role,text\n1,01/02/2024 9:00,user,hi", 'line 2: "01/02/2024 9:00" could be day or month'),
        ("chat,time,role,text\n1,31/01/2024,user,a\n1,01/31/2024,bot,b", "line 3: .* other rows do not"),
        ("chat,time,role,text\n1,yesterday,user,hi", 'line 2: cannot read the time "yesterday"'),
        (
            "chat,role,text,rating\n1,user,a,5\n1,bot,b,1",
            "line 3: .* unsatisfied here and satisfied on line 2",
        ),
        ("chat,role,text,rating\n1,user,a,2\n2,user,b,9", "line 3: the rating is '9'"),
        ("chat,role,text\n1,Maria,hi", "line 2: the role is 'Maria'"),
        ("chat,role,text\n1,user,a\n,bot,b", 'line 3: "chat" is empty'),
        ("chat,role,text\n1.23457E+15,user,hi", "line 2: a spreadsheet has rounded"),
        ("id,role,text\n1,user,a\n2,bot,b", '"id" .* does not identify chats'),
        ("chat,role,message,body\n1,user,a,b", 'both "message" and "body"'),
        ("chat,role,text\n1,user,\n1,bot,", '"text" is empty'),
        ("role,text\nuser,hi", 'Name one "conversation_id"'),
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
        "45322,75",
        1706724000,
        "1706724000000",
    ],
)
def test_spellings_of_one_moment(cell):
    assert read_moment(cell, None) == 1706724000
