import json
import stat

import pytest

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues import ids
from rasa_ssa.dialogues.files import read_dialogues
from rasa_ssa.dialogues.ids import KEY_VARIABLE, shareable_id
from rasa_ssa.dialogues.writing import shareable, write_dialogues

PHONE = "+447911123456"


@pytest.fixture
def become(tmp_path, monkeypatch):
    """Act as a new process of some user, and return the place of that user's key."""

    def become(user, key=""):
        monkeypatch.setattr(ids, "user_config_path", lambda name: tmp_path / user / name)
        monkeypatch.setenv(KEY_VARIABLE, key)
        ids._key.cache_clear()
        return tmp_path / user / "rasa-ssa" / "alias.key"

    yield become
    ids._key.cache_clear()


def labelled(folder, chat_id, labelled_id):
    chat = {"id": chat_id, "turns": [{"role": "customer", "text": "Awful"}]}
    (folder / "chats.jsonl").write_text(json.dumps(chat))
    (folder / "labels.csv").write_text(f"chat,turn,grade\n{labelled_id},1,8")
    (dialogue,) = read_dialogues([folder / "chats.jsonl", folder / "labels.csv"])
    return dialogue.turns[0].sentiment


@pytest.mark.parametrize("chat_id", [PHONE, f"whatsapp:{PHONE}#2", "ada@example.com"])
def test_only_the_holder_of_the_key_can_tell_whose_alias_it_is(become, chat_id):
    key_file = become("ann")
    shown = shareable_id(chat_id)
    assert shown != chat_id and stat.S_IMODE(key_file.stat().st_mode) == 0o600
    become("bo")
    assert shareable_id(chat_id) != shown
    become("ann")
    assert shareable_id(chat_id) == shown


@pytest.mark.parametrize(
    "chat_id", ["447911123456#1", "5511987654321#2", "wa_919876543210#1", "4155552671#1"]
)
def test_a_phone_number_without_its_plus_gets_an_alias(become, chat_id):
    become("ann")
    assert shareable_id(chat_id).startswith("chat-")


@pytest.mark.parametrize(
    "chat_id", ["1001#1", "ticket-12345678", "999000111222#1", "a1b2c3d4447911123456e5#1"]
)
def test_other_ids_stay_as_they_are(chat_id):
    assert shareable_id(chat_id) == chat_id


def test_labels_join_under_the_same_key_and_name_the_key_under_another(become, tmp_path):
    key_file = become("ann")
    shown = shareable_id(PHONE)
    assert labelled(tmp_path, PHONE, shown) == labelled(tmp_path, shown, PHONE) == "negative"
    become("bo")
    assert labelled(tmp_path, shown, shown) == "negative"
    with pytest.raises(SsaError, match=f"is an alias.*{KEY_VARIABLE}"):
        labelled(tmp_path, PHONE, shown)
    become("bo", key_file.read_text())
    assert labelled(tmp_path, PHONE, shown) == "negative"


@pytest.mark.parametrize("timestamp", [None, 1.7e9])
def test_a_masked_export_beside_its_source_counts_each_chat_once(become, tmp_path, timestamp):
    def chat(name, text):
        return json.dumps({"id": name, "timestamp": timestamp, "turns": [{"role": "user", "text": text}]})

    source, export, other = (tmp_path / name for name in ("chats.jsonl", "export.csv", "other.jsonl"))
    source.write_text("\n".join([chat(f"{PHONE}#1", "Awful"), chat("7", "Write to ada@example.com")]))
    other.write_text(chat("+447911123457#1", "Awful"))
    become("ann")
    write_dialogues(map(shareable, read_dialogues([source])), export)
    assert len(list(read_dialogues([export, source, other]))) == 3
    (tmp_path / "homeless").touch()
    become("homeless")
    assert len(list(read_dialogues([source, source, other]))) == 3


def test_a_key_is_needed_only_for_a_personal_id(become, tmp_path):
    (tmp_path / "homeless").write_text("a file, so no folder can be made here")
    become("homeless")
    assert labelled(tmp_path, "ticket-7", "ticket-7") == "negative"
    with pytest.raises(SsaError, match=f"Set {KEY_VARIABLE}"):
        shareable_id(PHONE)


def test_a_key_that_could_be_guessed_is_refused(become):
    become("ann", "secret")
    with pytest.raises(SsaError, match="at least 32 characters"):
        shareable_id(PHONE)
