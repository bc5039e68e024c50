import pytest
import sqlalchemy as sa

from rasa_ssa.common.errors import SsaError
from rasa_ssa.desk.store import accounts, schema
from rasa_ssa.desk.store.accounts import TooManyAttempts

PASSWORD = "correct horse 电池"


@pytest.fixture(autouse=True)
def cheap_hashes(monkeypatch):
    monkeypatch.setattr(accounts, "_COST", (16, 1, 1))


def test_neither_a_password_nor_a_session_token_is_stored(store):
    store.accounts.add("Maya", PASSWORD)
    token = store.accounts.sign_in("Maya", PASSWORD, "here")
    assert store.accounts.signed_in(token).name == "Maya"
    with store.database.read() as connection:
        stored = str([connection.execute(sa.select(table)).all() for table in (schema.agents, schema.tokens)])
    assert "horse" not in stored and token not in stored


def test_a_wrong_password_an_unknown_name_and_an_account_without_a_password_are_refused(store):
    store.accounts.add("Maya", PASSWORD)
    store.accounts.add("Linked", None)
    for name, password in [("Maya", "wrong"), ("Nobody\0", PASSWORD), ("Linked", "")]:
        assert store.accounts.sign_in(name, password, "here") is None


def test_attempts_are_limited_by_name_and_by_address_for_a_while(store, skip_ahead):
    store.accounts.add("Maya", PASSWORD)
    store.accounts.add("Omar", PASSWORD)
    for number in range(accounts.ATTEMPTS_PER_NAME):
        store.accounts.sign_in("Maya", "wrong", f"address {number}")
    for number in range(accounts.ATTEMPTS_PER_ADDRESS):
        store.accounts.sign_in(f"name {number}", "wrong", "busy")
    for name, address in [("Maya", "fresh"), ("Omar", "busy")]:
        with pytest.raises(TooManyAttempts):
            store.accounts.sign_in(name, PASSWORD, address)
    assert store.accounts.sign_in("Omar", PASSWORD, "fresh")
    skip_ahead(accounts.ATTEMPT_WINDOW_SECONDS + 1)
    assert store.accounts.sign_in("Maya", PASSWORD, "busy")


def test_a_link_works_once_and_links_and_sessions_expire(store, skip_ahead):
    store.accounts.add("Maya", None)
    link, unused = store.accounts.issue_link("Maya"), store.accounts.issue_link("Maya")
    assert store.accounts.signed_in(link) is None
    session = store.accounts.sign_in_by_link(link)
    assert store.accounts.signed_in(session)
    assert store.accounts.sign_in_by_link(link) is None
    skip_ahead(accounts.SESSION_SECONDS + 1)
    assert store.accounts.sign_in_by_link(unused) is store.accounts.signed_in(session) is None


def test_a_new_password_or_removal_ends_the_sessions(store):
    store.accounts.add("Maya", PASSWORD)
    first = store.accounts.sign_in("Maya", PASSWORD, "here")
    store.accounts.set_password("Maya", "another password")
    second = store.accounts.sign_in("Maya", "another password", "here")
    assert store.accounts.signed_in(second) and not store.accounts.signed_in(first)
    store.accounts.remove("Maya")
    store.accounts.add("Maya", PASSWORD)
    assert store.accounts.signed_in(second) is None


def test_a_name_is_taken_once(store):
    store.accounts.add("Maya", PASSWORD)
    with pytest.raises(SsaError, match="already an agent called Maya"):
        store.accounts.add("Maya", "another password")
    assert store.accounts.sign_in("Maya", PASSWORD, "here")
