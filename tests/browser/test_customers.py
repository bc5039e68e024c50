"""No customer goes unheard, and their page keeps their chat."""

import re

import pytest
from playwright.sync_api import expect
from rasa.shared.core.events import BotUttered

from tests.browser.pages import AgentScreen
from tests.support.bots import ASK_NAME
from tests.support.receivers import eventually

PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}


def test_a_message_in_another_chat_is_marked_counted_and_heard_on_a_phone_too(scene):
    agent = scene.agent(**PHONE)
    ada, bo = scene.asking(), scene.asking()
    agent.claim(ada)
    agent.write("How can I help?")
    expect(agent.header).to_contain_text("Customer's turn")
    agent.press("Back to the queue")
    agent.claim(bo)
    expect(agent.page).to_have_title("Agent desk")
    chimes = agent.page.evaluate("network.chimes")
    ada.say("Are you there?")
    ada.say("Hello?")
    expect(agent.page).to_have_title("(1) Agent desk")
    expect(agent.button("Back to the queue")).to_have_text("1")
    assert agent.page.evaluate("network.chimes") > chimes
    agent.press("Back to the queue")
    expect(agent.row(ada).get_by_label("2 unread")).to_be_visible()
    expect(agent.row(ada)).to_contain_text(re.compile(r"Waiting for you · \d+ (s|min)"))
    agent.open(ada)
    eventually(lambda: not any(row["unread"] for row in agent.api.get("queue")["mine"]))


def test_a_flagged_customer_is_told_where_to_look_and_their_answer_reaches_the_agent(scene):
    customer = scene.customer()
    customer.write("/request_human")
    customer.sees("Our team will reply here as soon as someone is back. You can close this page")
    agent = scene.agent()
    agent.claim(customer)
    agent.write("Which order was it?")
    agent.press("Resolve")
    agent.sees("Undo resolve")
    customer.write("Order 4711")
    expect(agent.row(customer, "mine")).to_contain_text("Order 4711")
    expect(customer.log.locator("li").last).to_have_text(f"{agent.name} has joined the chat.")
    title = customer.page.title()
    hide = "value => void Object.defineProperty(document, 'hidden', { value, configurable: true })"
    customer.page.evaluate(hide, True)  # they wait in another tab
    agent.write("Found it.")
    expect(customer.page).to_have_title(f"(1) {title}")
    customer.page.evaluate(hide, False)
    customer.page.dispatch_event("body", "visibilitychange")
    expect(customer.page).to_have_title(title)
    customer.sees("Found it.")


def test_end_chat_shows_on_the_follow_up_drops_the_form_and_warns_before_a_new_chat(scene):
    customer = scene.customer()
    customer.write("/request_human")
    customer.write("book")
    customer.sees(ASK_NAME)
    customer.press("End chat")
    agent = scene.agent()
    expect(agent.row(customer, "follow_up")).to_contain_text("Customer left")
    customer.press("New chat")
    customer.sees("If you start a new one, you won't see it.")
    customer.press("Cancel")
    customer.write("hello")
    expect(customer.bubble("Hello!")).to_be_visible()


def test_a_message_that_crosses_with_resolve_keeps_the_case_open(scene):
    agent = scene.agent()
    ada = scene.asking()
    agent.claim(ada)
    with agent.holding("request POST resolve"):
        agent.press("Resolve")
        ada.say("Wait, one more thing")
    agent.sees("The customer has just written. Read it first.")
    assert agent.api.states(ada.sender) == ["claimed"]


def test_signing_out_on_one_device_keeps_the_chats_on_another(scene):
    agent = scene.agent()
    ada = scene.asking()
    agent.claim(ada)
    phone = AgentScreen(scene.device().new_page(), agent.api)
    phone.page.goto(scene.link(agent.name))
    phone.press("Your account")
    with agent.holding("request GET queue"):
        phone.press("Sign out")
        phone.sees("You have signed out.")
        assert scene.server.desk.lifecycle.sweep() == []
    agent.write("Still here")
    assert ada.texts("agent") == ["Still here"]


def test_a_second_tab_follows_a_new_chat_and_never_brings_the_old_one_back(scene):
    device = scene.device()
    first = scene.customer(device=device)
    first.write("hello")
    idle, old = scene.customer(device=device), first.token
    idle.sees("Hello!")
    first.press("End chat")
    first.press("New chat")
    first.sees("Ask anything")
    first.write("when do you open")
    idle.sees("We open at nine.")
    first.box.fill("half a thought")
    first.page.reload()
    first.sees("We open at nine.")
    expect(first.box).to_have_value("half a thought")
    assert first.token == idle.token != old


def test_without_storage_the_chat_outlasts_a_page_load(scene):
    device = scene.device()
    device.add_init_script(
        "Object.defineProperty(window, 'localStorage', {get() {throw new DOMException('', 'SecurityError')}})"
    )
    customer = scene.customer(device=device)
    customer.write("hello")
    scene.customer(device=device).sees("Hello!")
    (cookie,) = device.cookies()
    assert cookie["sameSite"] == "None" and cookie["partitionKey"]  # as another site's frame needs


def test_custom_responses_and_attachments_show_as_text_and_links_on_both_pages(scene):
    agent, customer = scene.agent(), scene.customer()
    customer.write("/request_human")
    agent.open(customer)
    tracker = scene.server.tracker(customer.sender)
    custom = {"title": "<b>Your order</b>", "link": "javascript:alert(1)", "items": [{"name": "Soup"}]}
    tracker.update(BotUttered(data={"custom": custom}))
    tracker.update(BotUttered(data={"attachment": "https://shop.example/menu.pdf"}))
    scene.server.run(scene.server.app.ctx.agent.tracker_store.save(tracker))
    for screen in (customer, agent):
        expect(screen.bubble("<b>Your order</b>")).to_contain_text("Soup")
        expect(screen.page.locator(".bubble a")).to_have_text(["https://shop.example/menu.pdf"])


@pytest.mark.parametrize(
    ("path", "locale", "direction", "words", "notice"),
    [
        ("chat/", "pt-BR", "ltr", "Encerrar", "Não há ninguém online"),
        ("chat/?lang=ar", "de-DE", "rtl", "إنهاء المحادثة", "لا يوجد أحد متصل"),
    ],
)
def test_the_page_and_its_notices_follow_the_setting_or_the_browser(
    scene, path, locale, direction, words, notice
):
    customer = scene.customer(path, locale=locale, **PHONE)
    customer.write("/request_human")
    customer.sees(notice)
    expect(customer.button(words)).to_be_visible()
    expect(customer.log).to_have_css("direction", direction)
    assert customer.overflowing() == []
