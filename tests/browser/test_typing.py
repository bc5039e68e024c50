"""An agent's words reach the customer they were typed for, or stay a draft."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import name_of
from tests.support.receivers import eventually

# Every letter that is a shortcut with Alt, and the keys that press a focused button.
SENTENCE = "Hello Ed, just checking: The Usual refund? No, ask quick\n"


@pytest.mark.parametrize("loss", ["the customer ends it", "a supervisor takes it"])
def test_an_agent_who_loses_a_chat_in_mid_sentence_is_told_and_keeps_the_draft(scene, loss):
    agent = scene.agent()
    ada, others = scene.asking(), [scene.asking(), scene.asking()]
    agent.claim(ada)
    agent.type("About your order. ")
    if loss == "the customer ends it":
        ada.post("leave", end=True)
        told = "The customer ended the chat."
    else:
        supervisor = scene.server.sign_in(supervisor=True)
        supervisor.do("take_over", ada.sender)
        told = f"{supervisor.name} has this chat now."
    expect(agent.page.locator("#composer")).to_contain_text(f"{told} Your draft is kept.")
    agent.type(SENTENCE)
    expect(agent.box).to_have_value(f"About your order. {SENTENCE.strip()}")
    assert [one.texts("agent") for one in (ada, *others)] == [[], [], []]
    assert [agent.api.states(one.sender) for one in others] == [["waiting"], ["waiting"]]


def test_no_typed_word_is_a_command_wherever_the_focus_is_and_with_alt_it_is(scene):
    flagged = scene.asking()
    agent = scene.agent(supervisor=True)
    mine = scene.asking()
    agent.claim(mine)
    for customer in (mine, flagged):
        agent.open(customer)
        agent.page.keyboard.press("Escape")
        agent.type(SENTENCE.strip())
        expect(agent.box).to_have_value(SENTENCE.strip())
    assert (agent.api.states(mine.sender), agent.api.states(flagged.sender)) == (["claimed"], ["follow_up"])
    agent.page.keyboard.press("Alt+k")
    agent.sees("Yours")
    agent.page.keyboard.press("Alt+Shift+H")
    eventually(lambda: mine.owner == "bot")


def test_a_note_begun_before_the_claim_is_answered_stays_a_note(scene):
    agent = scene.agent()
    ada = scene.asking()
    agent.open(ada)
    with agent.holding("request POST claim"):
        agent.press("Claim")
        agent.press("Private note")
        agent.type("She is ")
    agent.sees("Yours")
    agent.type("difficult\n")
    eventually(lambda: agent.api.said(ada.sender, "note") == ["She is difficult"])
    assert ada.texts("agent") == []


def test_keys_typed_while_a_reply_is_on_its_way_are_kept_and_all_goes_in_order(scene):
    agent = scene.agent()
    ada, bo = scene.asking(), scene.asking()
    agent.claim(bo)
    agent.open(ada)
    with agent.holding("request POST claim", "answer POST reply"):
        agent.press("Claim")
        agent.type("One moment\nNo refund is due\nSorry")
        agent.row(bo).click()
        agent.type("Hello Bo\n")
    eventually(lambda: ada.texts("agent") == ["One moment", "No refund is due"])
    eventually(lambda: bo.texts("agent") == ["Hello Bo"])
    expect(agent.row(ada)).to_contain_text("Draft")
    agent.open(ada)
    expect(agent.box).to_have_value("Sorry")


def test_a_reply_that_the_server_refuses_is_kept_to_edit(scene):
    agent = scene.agent()
    ada = scene.asking()
    agent.claim(ada)
    with agent.holding("request POST reply"):
        agent.type("Too late\n")
        ada.post("leave", end=True)
    expect(agent.bubble("Too late")).to_contain_text("Not sent")
    agent.page.reload()
    agent.press("Edit")
    expect(agent.box).to_have_value("Too late")
    assert ada.texts("agent") == []


def test_a_second_click_never_lands_on_what_the_first_one_brought(scene):
    agent, customer = scene.agent(), scene.customer()
    customer.write("/request_human")
    agent.open(customer)
    for screen, name, after in [(agent, "Claim", "Yours"), (customer, "End chat", "How was this chat?")]:
        screen.button(name).hover()
        screen.page.mouse.down()
        screen.page.mouse.up()
        screen.sees(after)
        expect(screen.page.locator(":is(.steps, .banners) :disabled")).to_have_count(0)
        screen.page.mouse.down(click_count=2)
        screen.page.mouse.up(click_count=2)
        expect(screen.page.locator(":is(.steps, .banners) :disabled")).to_have_count(0)
        screen.sees(after)
    assert [case["outcome"] for case in agent.api.chat(customer.sender)["cases"]] == ["left"]
    expect(customer.log).to_contain_text("/request_human")


def test_news_of_other_chats_covers_no_button_and_takes_no_click(scene):
    agent, leaving = scene.agent(), scene.asking()
    agent.claim(leaving)
    agent.claim(scene.asking())
    agent.page.clock.install()  # so that the toast stays
    agent.page.clock.pause_at(agent.page.evaluate("Date.now() / 1000 + 3600"))
    toast = agent.page.locator("#toast p")
    expect(toast.filter(has_text=name_of(scene.asking()))).to_contain_text("is waiting: Asked for a person")
    leaving.post("leave", end=True)
    expect(toast).to_have_text(f"{name_of(leaving)} is no longer with you")
    expect(toast).to_have_css("pointer-events", "none")
    box = toast.bounding_box()
    assert box["y"] + box["height"] < agent.button("Pass").bounding_box()["y"]


def test_drafts_outlast_a_reload_and_a_sign_in_that_ends(scene):
    agent = scene.agent()
    ada = scene.asking()
    agent.claim(ada)
    agent.type("Half a ")
    agent.page.reload()
    expect(agent.box).to_have_value("Half a ")
    scene.server.desk.accounts.set_password(agent.name, "a new password")
    agent.sees("Your sign-in has ended.")
    agent.box.press("End")
    agent.type("thought\nand more")
    agent.page.get_by_role("link", name="Sign in").click()
    agent.sees("Sign in again; your drafts are kept.")
    agent.page.get_by_label("Name").fill(agent.name)
    agent.page.get_by_label("Password").fill("a new password")
    agent.press("Sign in")
    expect(agent.box).to_have_value("and more")
    eventually(lambda: ada.texts("agent") == ["Half a thought"])


def test_a_paste_over_the_limit_is_kept_whole_and_says_so_on_both_pages(scene):
    agent, customer = scene.agent(), scene.customer()
    customer.write("/request_human")
    agent.claim(customer)
    for screen in (agent, customer):
        screen.box.focus()
        screen.page.keyboard.insert_text("🙂" * 4001)
        screen.type("\n")
        screen.sees("Too long to send: 4001 of 4000 characters.")
        expect(screen.box).to_have_value("🙂" * 4001)
        screen.page.keyboard.press("Backspace")
        screen.type("\n")
    for role in ("agent", "customer"):
        eventually(lambda role=role: "🙂" * 4000 in agent.api.said(customer.sender, role))
