import pytest
import sqlalchemy as sa

from rasa_ssa.common.errors import SsaError
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.access import accounts
from rasa_ssa.desk.store.access.accounts import TooManyAttempts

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


def test_attempts_are_limited_for_each_address_for_a_while(store, skip_ahead):
    store.accounts.add("Maya", PASSWORD)
    store.accounts.add("Omar", PASSWORD)
    for _ in range(accounts.ATTEMPTS_PER_NAME_AND_ADDRESS):
        store.accounts.sign_in("Maya", "wrong", "elsewhere")
    for number in range(accounts.ATTEMPTS_PER_ADDRESS):
        store.accounts.sign_in(f"name {number}", "wrong", "busy")
    assert store.accounts.sign_in("Maya", PASSWORD, "home")
    for name, address in [("Maya", "elsewhere"), ("Omar", "busy")]:
        with pytest.raises(TooManyAttempts):
            store.accounts.sign_in(name, PASSWORD, address)
    skip_ahead(accounts.ATTEMPT_WINDOW_SECONDS + 1)
    assert store.accounts.sign_in("Maya", PASSWORD, "busy")


def test_guesses_from_many_addresses_are_stopped_but_not_the_agents_own_address_or_browser(
    store, monkeypatch
):
    monkeypatch.setattr(accounts, "ATTEMPTS_PER_NAME", 10)
    for name in ("Maya", "Omar"):
        store.accounts.add(name, PASSWORD)
    store.accounts.sign_in("Maya", PASSWORD, "home")
    for address in ["proxy"] * accounts.ATTEMPTS_PER_NAME_AND_ADDRESS + ["bot 1", "bot 2"]:
        store.accounts.sign_in("Maya", "wrong", address)
    for address, device in [
        ("bot 3", ""),
        ("bot 3", store.accounts.device_token("Omar")),
        ("proxy", "made up"),
    ]:
        with pytest.raises(TooManyAttempts):
            store.accounts.sign_in("Maya", PASSWORD, address, device)
    device = store.accounts.device_token("Maya")
    assert store.accounts.sign_in("Maya", PASSWORD, "home")
    assert store.accounts.sign_in("Maya", PASSWORD, "proxy", device)
    assert store.accounts.signed_in(device) is None


def test_an_agent_is_present_until_their_last_open_session_signs_out(store):
    store.accounts.add("Maya", PASSWORD)
    laptop, phone, _unused = (store.accounts.sign_in("Maya", PASSWORD, "here") for _ in range(3))
    for session in (laptop, phone):
        store.accounts.check_in("Maya", session)
    for session, online in [(phone, ["Maya"]), (laptop, [])]:
        store.accounts.sign_out(session, "Maya")
        assert store.views.queue(accounts.Agent("Omar"))["online"] == online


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
