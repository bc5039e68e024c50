"""Takes the screenshots again, from a real report and the real demo: `python -m docs.images.retake`."""

import base64
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.processes import run
from benchmarks.report import write_export
from rasa_ssa.desk.store.access.accounts import Accounts, link_url
from rasa_ssa.desk.store.database import opened
from rasa_ssa.project.demo import Demo
from rasa_ssa.project.processes import free_port
from tests.browser.pages import AgentScreen, CustomerScreen
from tests.support.demo import chromium
from tests.support.desk_clients import DeskUser, PageUser

HERE = Path(__file__).parent
DESKTOP, PHONE = {"width": 1360, "height": 860}, {"width": 375, "height": 720}
SOURING = [
    "How is the food at Saffron Door?",
    "Can I park there?",
    "That's not what I asked.",
    "This is useless, you are wasting my time!",
]
PHONES = """<body style="margin: 0; padding: 24px; display: flex; gap: 24px; background: #e9ebf2">{}</body>"""
ONE_PHONE = """<img src="data:image/png;base64,{}" style="border-radius: 22px; outline: 1px solid #ccd">"""


def take(browser, url, accounts):
    def page_at(address):
        page = browser.new_context(viewport=DESKTOP, locale="en-GB").new_page()
        page.set_default_timeout(120_000)
        page.goto(address)
        return page

    def asking(text):
        customer = PageUser(url)
        customer.say(text)
        if customer.owner == "bot" and not customer.feed()["status"]["reply_due"]:
            customer.say("/request_human")
        return customer

    asking("My son had an allergic reaction after our dinner there")
    accounts.add("Maya", None, supervisor=True)
    agent_api = DeskUser(url, accounts.issue_link("Maya"))
    agent = AgentScreen(page_at(link_url(url, accounts.issue_link("Maya"))), agent_api)
    other = asking("I was charged twice, can I talk to a person?")
    agent.claim(other)
    agent.write("Of course. Which card did you pay with?")

    customer = CustomerScreen(page_at(f"{url}/demo/"))
    for text in SOURING:
        customer.write(text)
    if not agent_api.states(customer.sender):
        customer.write("I want to talk to a person")
    agent.claim(customer)
    agent.write("Sorry about that. Which evening are you going?")
    customer.sees("Which evening")
    customer.page.screenshot(path=HERE / "demo.png")

    customer.write("Friday, around seven.")
    agent.press("Private note")
    agent.write("The guide knows nothing about parking.")
    agent.press("Reply")
    agent.write("There is a car park behind it, free after six.")
    customer.write("Perfect, thank you so much!")
    asking("你根本没听懂，我要找人工客服！")
    other.say("The Visa one, last Saturday.")
    agent.sees("The Visa one")
    expect(agent.page.locator("#toast p")).to_have_count(0)
    agent.page.screenshot(path=HERE / "desk.png")

    customer.page.goto(f"{url}/chat/")
    for screen in (agent, customer):
        screen.page.set_viewport_size(PHONE)
        expect(screen.bubble("Perfect, thank you")).to_be_in_viewport()
    case, chat = agent.page.screenshot(), customer.page.screenshot()
    agent.press("Back to the queue")
    shots = (agent.page.screenshot(), case, chat)
    sheet = page_at("about:blank")
    sheet.set_viewport_size({"width": 3 * PHONE["width"] + 96, "height": PHONE["height"] + 48})
    sheet.set_content(
        PHONES.format("".join(ONE_PHONE.format(base64.b64encode(one).decode()) for one in shots))
    )
    sheet.screenshot(path=HERE / "phones.png")


def take_report():
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        chats, report = Path(scratch, "shop.csv"), Path(scratch, "report.html")
        write_export(chats, 2500)
        run("report", chats, "--out", report)
        page = browser.new_page(viewport={"width": 1100, "height": 860}, reduced_motion="reduce")
        page.goto(report.as_uri())
        last = page.locator("section", has_text="What customers are unhappy about").bounding_box()
        clip = {"x": 0, "y": 0, "width": 1100, "height": last["y"] + last["height"] + 14}
        page.screenshot(path=HERE / "report.png", full_page=True, clip=clip)


def main():
    take_report()
    with tempfile.TemporaryDirectory() as scratch:
        demo = Demo(Path(scratch), print)
        demo.prepare()
        with (
            demo.serve(free_port(), rest=False) as served,
            opened(demo.folder / "desk.db") as database,
            chromium() as browser,
        ):
            take(browser, served.url, Accounts(database))


if __name__ == "__main__":
    main()
