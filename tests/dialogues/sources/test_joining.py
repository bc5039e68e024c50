import json

import pytest

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.files import ReadOptions, read_dialogues

DAY = 86_400
JANUARY_31 = 1706659200


@pytest.fixture
def joined(tmp_path):
    """Ann has chatted on two days, and 7 once."""
    turns = [
        {"role": "bot", "text": "Hello"},
        {"role": "user", "text": "Hi"},
        {"role": "user", "text": "Awful"},
    ]
    starts = {"ann#1": JANUARY_31, "ann#2": JANUARY_31 + DAY, "7": None}
    records = (json.dumps({"id": name, "timestamp": at, "turns": turns}) for name, at in starts.items())
    (chats := tmp_path / "chats.jsonl").write_text("\n".join(records))

    def joined(content, name="labels.csv", **options):
        (tmp_path / name).write_text(content)
        return list(read_dialogues([chats, tmp_path / name], ReadOptions(**options)))

    return joined


@pytest.mark.parametrize(
    ("content", "verdicts"),
    [
        ("Ticket ID;CSAT;Comment\nann#1;1;slow\n7.0;good;", ["unsatisfied", None, "satisfied"]),
        (
            "sender_id,rating,time\nann,1,2024-01-31 9:00\nann,5,2024-02-01 9:00",
            ["unsatisfied", "satisfied", None],
        ),
        ("chat,score\n7,3\nann#2,\nTotal,30", [None, None, "met"]),
    ],
)
def test_ratings_join_by_conversation_id(joined, caplog, content, verdicts):
    assert [chat.satisfaction for chat in joined(content)] == verdicts
    assert not caplog.text


def test_ratings_in_json_or_under_other_names(joined):
    assert joined('[{"id": 7, "rating": 5}]', "a.json")[2].satisfaction == "satisfied"
    options = {"columns": {"conversation": "Vorgang", "rating": "Note"}, "scale": 10}
    assert joined("Vorgang,Note\n7,2", **options)[2].satisfaction == "unsatisfied"


@pytest.mark.parametrize(
    ("content", "doubt"),
    [
        ("chat,rating\n7,1\nbob,1", "rows that match no chat or turn: 1"),
        ("chat,rating\nann,1", "last of a sender's several chats: 1"),
        ("chat,rating\n7,1\n7,5", "ratings that disagree"),
        ("chat,turn,grade\n7,3,8\n7,1,0", "line 3, chat '7'"),
    ],
)
def test_a_doubt_gets_a_warning(joined, caplog, content, doubt):
    joined(content)
    assert doubt in caplog.text


def test_chats_under_unknown_names_are_not_taken_for_ratings(joined):
    with pytest.raises(SsaError, match="--column text=was"):
        joined("chat,wer,was,rating\n7,Kunde,Hallo du,1\n7,Berater,Guten Tag,1\n7,Kunde,Zu spät,1")


def test_a_file_that_matches_nothing_is_refused(joined):
    with pytest.raises(SsaError, match="no row of this file matches"):
        joined("chat,rating\nbob,1")


def test_a_label_follows_its_words_where_a_source_counts_turns_differently(joined):
    turns = joined("chat,turn,text,sentiment\n7,2,awful!,negative")[2].turns
    assert [turn.sentiment for turn in turns] == [None, None, "negative"]


def test_a_label_finds_its_words_whichever_way_their_accents_are_stored(tmp_path):
    chats, labels = tmp_path / "chats.csv", tmp_path / "labels.csv"
    chats.write_text("chat,role,text\n7,user,D\u00e9\u00e7u\n7,user,Decu", encoding="utf-8")
    labels.write_text("chat,turn,text,grade\n7,1,De\u0301c\u0327u,8", encoding="utf-8")
    (chat,) = read_dialogues([chats, labels])
    assert [turn.grade for turn in chat.turns] == [8, None]
