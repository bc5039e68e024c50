"""What agents and leads do all day."""

import re
import time

from playwright.sync_api import expect

from rasa_ssa.desk.cases.edits import Cause
from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.export import read_desk
from rasa_ssa.desk.store.chats.transcripts import Entry, Line
from rasa_ssa.desk.store.pages import views
from rasa_ssa.reports import live
from tests.browser.pages import Screen, name_of
from tests.support.bots import ASK_DAY
from tests.support.desk_servers import URGENT
from tests.support.receivers import eventually

MARKUP = '<img src=x onerror="document.title=1"> 你们的服务太差了'
PAGE = channels.Route(channels.PAGE)
PHONE = {"width": 360, "height": 700}


def test_a_chat_goes_from_the_demo_to_an_agent_twice_and_is_rated_and_reported(scene, monkeypatch):
    monkeypatch.setattr(live, "_LONGEST_SECONDS", 600)
    agent, customer = scene.agent(), scene.customer("")
    customer.write("hello")
    customer.press("Hours")
    customer.sees("We open at nine.")
    customer.write(URGENT)
    customer.sees("Waiting for a person…")
    expect(customer.page.locator("#scores")).to_contain_text("Escalated.")

    agent.claim(customer)
    expect(agent.page.get_by_role("img", name="Satisfaction by turn")).to_be_visible()
    expect(agent.insights).to_contain_text("not calibrated on real ratings")
    agent.write("Sorry! What went wrong?")
    expect(agent.bubble("What went wrong?")).to_contain_text("Delivered")
    customer.write(MARKUP)
    agent.sees(MARKUP)
    agent.press("Private note")
    agent.write("A regular. Be kind.")
    agent.page.get_by_label("Correct the sentiment").first.select_option("positive")
    agent.page.get_by_label("False alarm").click()
    expect(agent.page.get_by_label("False alarm")).to_be_checked()
    agent.press("Hand back")
    customer.sees("已为您转回智能助手。")  # in their latest language
    history = customer.log.locator("li").all_inner_texts()
    customer.page.reload()
    expect(customer.log.locator("li")).to_have_text(history, use_inner_text=True)
    expect(customer.log).not_to_contain_text("A regular")

    customer.write("book")
    customer.write("/request_human")
    agent.row(customer, "waiting").click()
    agent.press("Claim")
    expect(agent.header).to_contain_text("Yours")
    agent.press("Resolve")
    customer.sees("How was this chat?")
    customer.write("hello")  # Resolve dropped the form, which must not make this a second chat
    customer.press("4 out of 5")
    customer.sees("Thank you for your rating.")
    expect(agent.insights).to_contain_text("4 out of 5")
    assert agent.page.locator("#transcript img").count() == customer.log.locator("img").count() == 0
    stored = read_desk(scene.server.desk.settings.database)
    (dialogue,) = (one for one in stored if one.id.startswith(customer.sender))
    assert (dialogue.satisfaction, dialogue.turns[0].sentiment) == ("satisfied", "positive")
    assert [turn.tags for turn in dialogue.turns if turn.escalation] == [
        ("escalated", "false_alarm"),
        ("escalated",),
    ]

    first_case = agent.api.chat(customer.sender)["cases"][1]["id"]
    report = Screen(agent.page.context.new_page())
    report.page.set_viewport_size(PHONE)
    report.page.goto(f"{scene.server.url}/desk/report/")
    expect(report.page.locator(".tile").filter(has_text="Average rating")).to_contain_text("4.0")
    expect(report.page.get_by_role("row", name=re.compile(r"^Illness 1 1 \(100%"))).to_be_visible()
    assert report.overflowing() == []
    report.page.goto(f"{scene.server.url}/desk/report/?lang=zh")
    report.sees("什么让客户不满")
    shown = report.page.locator(
        "#report :is(h1, h2, dt, th, header p, .nothing, .footnote)"
    ).all_inner_texts()
    assert [text for text in shown if re.search("[A-Za-z]+ [a-z]+", text)] == []
    report.page.goto(f"{scene.server.url}/desk/report/")
    with report.page.expect_download():
        report.press("Export CSV")
    with report.page.expect_popup() as opened:
        report.page.get_by_role("link", name=f"#{first_case} ").click()
    expect(opened.value.locator("#case-header")).to_contain_text(f"Case {first_case}Handed back")
    expect(opened.value.locator(".marked")).to_contain_text(URGENT)


def test_search_finds_old_chats_by_words_reason_and_date_and_every_list_has_pages(scene, monkeypatch):
    monkeypatch.setattr(views, "PAGE_SIZE", 20)
    lifecycle, long_ago = scene.server.desk.lifecycle, time.mktime((2025, 3, 14, 12, 0, 0, 0, 0, -1))
    for number in range(30):
        line = Line("customer", f"My parcel {number} is lost")
        lifecycle.escalate(Entry(f"buyer-{number}", [line], PAGE), Cause("lost", "", line.key), "closed")
    lines = [Line("customer", "The zeppelin parcel", at=long_ago)]
    lines += [Line("bot", f"Filler {number}", at=long_ago + 86_400 + number) for number in range(250)]
    lifecycle.record([Entry("old-timer", lines, PAGE)])
    agent = scene.agent(supervisor=True)
    page, rows = agent.page, agent.page.locator("[data-list=results] .row")
    follow_ups = page.locator("[data-list=follow_up]")
    follow_ups.get_by_label("Next page").click()
    expect(follow_ups.locator(".row")).to_have_count(10)

    page.get_by_label("Search all chats").fill("parcel")
    expect(rows).to_have_count(25)
    agent.press("Next page")
    expect(rows).to_have_count(6)
    agent.press("Filters")
    page.get_by_label("Reason").select_option("lost")
    page.get_by_label("Search all chats").fill("parcel 17")
    expect(rows).to_have_text([re.compile("buyer-17")])
    agent.press("Clear the search")
    page.get_by_label("To", exact=True).fill("2025-03-14")
    expect(rows).to_have_text([re.compile("old-timer")])
    rows.click()
    agent.press("Show earlier messages")
    expect(page.locator("#transcript .day")).to_have_text(
        [re.compile(f"{day} March 2025") for day in (14, 15)]
    )

    agent.press("Erase this chat")
    agent.press("Erase")
    agent.sees("Erased the chat")
    agent.press("Close")
    agent.sees("There is no such chat.")
    assert agent.api.get("search", q="zeppelin")["chats"] == []
    agent.press("Clear the search")
    agent.press("Close in bulk")
    page.get_by_label("Idle for at least").fill("0")
    agent.press("Close idle follow-ups")
    eventually(lambda: agent.api.get("queue")["follow_up"] == [])


def test_an_agent_sees_the_slots_uses_a_saved_reply_and_passes_the_chat_to_one_who_undoes_resolve(scene):
    maya, omar = scene.agent(), scene.agent()
    maya.press("Your account")
    maya.page.get_by_label("The name that customers see").fill("Maya from Support")
    maya.press("Save")
    expect(maya.button("Your account")).to_have_text("Maya from Support")
    ada = scene.asking("book", "Lovelace")
    assert ASK_DAY in ada.texts()
    maya.claim(ada)
    expect(maya.insights).to_contain_text("NameLovelace")
    expect(maya.insights).to_contain_text("Booking form, still to answer: Day")
    maya.type("Let me check that.")
    maya.press("Saved replies")
    maya.press("Save the current draft")
    maya.press("Delete this saved reply")
    maya.press("Undo")
    expect(maya.button("Let me check that.")).to_be_visible()
    maya.press("Close")
    maya.write("Let me check that.")
    assert ada.feed()["status"]["agent"] == "Maya from Support" and maya.name not in str(ada.feed())

    maya.press("Pass")
    maya.press(omar.name)
    omar.row(ada, "mine").click()
    omar.page.keyboard.press("Alt+q")
    expect(omar.button("Let me check that.")).to_be_visible()
    omar.type("check\n")
    expect(omar.box).to_have_value("Let me check that.")
    expect(omar.box).to_be_focused()
    omar.press("Resolve")
    omar.press("Undo resolve")
    omar.sees("Yours")
    status = ada.feed()["status"]
    assert (status["agent"], status["rating_due"]) == (omar.name, False)
    assert omar.api.states(ada.sender) == ["claimed"]


def test_another_agents_link_asks_before_it_changes_the_account(scene):
    maya, omar = scene.agent(), scene.server.sign_in()
    tab, link = Screen(maya.page.context.new_page()), scene.link(omar.name)
    tab.page.goto(link)
    tab.sees(f"This link is for {omar.name}, but you are signed in as {maya.name}.")
    tab.press(f"Switch to {omar.name}")
    expect(tab.button("Your account")).to_have_text(omar.name)
    scene.asking()
    scene.asking()
    maya.sees(f"This browser is now signed in as {omar.name}.")
    stranger = Screen(scene.device().new_page())
    stranger.page.goto(f"{scene.server.url}/desk/#case/1")
    stranger.sees("Sign in to open the chat in your link.")
    stranger.page.goto(link)
    stranger.sees("This link has been used or has expired.")


def test_the_desk_speaks_chinese_and_nothing_overflows_at_360_px(scene):
    agent = scene.agent(supervisor=True, locale="zh-CN", viewport=PHONE)
    ada = scene.asking("x" * 300, URGENT)
    for language, back, insights, account in [
        ("zh", "返回队列", "详情", "我的账号"),
        ("en", "Back to the queue", "Insights", "Your account"),
    ]:
        agent.page.locator(".row").filter(has_text=name_of(ada).split()[1]).click()
        agent.api.do("claim", ada.sender)
        expect(agent.header.locator(".steps button")).to_have_count(4)
        agent.sees("已升级：" if language == "zh" else "Escalated.")
        for button in (insights, back, account):
            assert agent.overflowing() == []
            agent.press(button)
        assert agent.overflowing() == []
        agent.page.locator("dialog select").select_option("en")
        agent.sees("Your chats")
        agent.page.reload()
    for path in ("desk/login", "demo/"):
        agent.page.goto(f"{scene.server.url}/{path}")
        expect(agent.page.locator("form")).to_be_visible()
        assert agent.overflowing() == []


def test_both_languages_have_every_word(scene):
    page = scene.device().new_page()
    page.goto(f"{scene.server.url}/desk/login")
    english, chinese = (
        page.evaluate(f"import('./static/words-{code}.js').then((words) => words.default)")
        for code in ("en", "zh")
    )
    for key, text in english.items():
        assert set(re.findall(r"{\w+}", text)) == set(re.findall(r"{\w+}", chinese[key])), key
