"""An agent and a customer at their pages."""

import contextlib
import re

from playwright.sync_api import expect

from rasa_ssa.desk.store.access.chat_tokens import customer_of

PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


class Screen:
    def __init__(self, page):
        self.page, self.box = page, page.locator("textarea")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def type(self, text):
        """Key by key, to wherever the focus is. A line break is Enter."""
        self.page.keyboard.type(text)

    def bubble(self, text):
        return self.page.locator(".message").filter(has_text=text)

    def write(self, text):
        """Send a message, and wait until the server has it."""
        self.box.fill(text)
        self.box.press("Enter")
        expect(self.bubble(text).last).to_be_visible()
        expect(self.page.locator(".unsent")).to_have_count(0)

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    @contextlib.contextmanager
    def holding(self, *what):
        """Delay requests or their answers until the block ends, such as "answer POST claim"."""
        self.page.evaluate("all => all.forEach(network.hold)", what)
        yield
        self.page.evaluate("all => all.forEach(network.release)", what)

    def overflowing(self):
        """The visible things that stick out of the window's width, unless they scroll on their own."""
        return self.page.evaluate(
            """() => [...document.querySelectorAll("body *")].filter((node) => {
                const { left, right, width } = node.getBoundingClientRect();
                return width && (left < -1 || right > innerWidth + 1) && !node.closest(".scrolls *");
            }).map((node) => node.outerHTML.slice(0, 80))"""
        )


class AgentScreen(Screen):
    def __init__(self, page, api):
        super().__init__(page)
        self.api, self.name = api, api.name
        self.header, self.insights = page.locator("#case-header"), page.locator("#insights")

    def row(self, customer, section=""):
        rows = self.page.locator(f"[data-list={section}] .row" if section else ".row")
        return rows.filter(has_text=name_of(customer)).first

    def open(self, customer):
        self.row(customer).click()
        expect(self.header).to_contain_text(name_of(customer))
        expect(self.page.locator("#transcript")).to_be_visible()

    def claim(self, customer):
        self.open(customer)
        self.press("Claim")
        expect(self.button("Resolve")).to_be_enabled()
        expect(self.header).to_contain_text("Yours")


class CustomerScreen(Screen):
    def __init__(self, page):
        super().__init__(page)
        self.log = page.get_by_role("log")

    @property
    def token(self):
        expect(self.box).to_be_visible()
        stored = self.page.evaluate("Object.values(localStorage).join()")
        return re.search("[0-9a-f]{64}", stored)[0]

    @property
    def sender(self):
        return customer_of(None, self.token).sender


def name_of(customer):
    return f"Visitor {customer.sender.removeprefix('ssa-page-')[:4].upper()}"
