"""One Rasa server and one Chromium for all the tests of the pages."""

from pathlib import Path

import pytest
import sqlalchemy as sa
from rasa.core.channels.rest import RestInput

from rasa_ssa.desk.store import schema
from tests.browser.pages import PATIENCE_MS, AgentScreen, CustomerScreen
from tests.support.bots import load_agent
from tests.support.demo import chromium
from tests.support.desk_clients import PageUser
from tests.support.desk_servers import Server, desk_bot

DESKTOP = {"width": 1280, "height": 800}


# Not for the session: while Playwright runs, no other test could start an event loop.
@pytest.fixture(scope="package")
def server(tmp_path_factory):
    settings = {
        "database": str(tmp_path_factory.mktemp("desk") / "desk.db"),
        "demo": True,
    }
    with Server(load_agent(desk_bot()), settings, [RestInput()]) as server:
        yield server


@pytest.fixture(scope="package")
def browser(server):
    with chromium() as browser:
        yield browser


class Scene:
    """The people of one test. Any error in one of their pages fails it."""

    def __init__(self, server, browser):
        self.server, self.errors, self._browser, self._contexts = server, [], browser, []

    def device(self, **options):
        context = self._browser.new_context(**{"viewport": DESKTOP, "locale": "en-GB", **options})
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(path=Path(__file__).with_name("network.js"))
        context.on("weberror", lambda error: self.errors.append(str(error.error)))
        context.on("console", lambda line: "Content Security" in line.text and self.errors.append(line.text))
        self._contexts.append(context)
        return context

    def link(self, name):
        return f"{self.server.url}/desk/login#link={self.server.desk.accounts.issue_link(name)}"

    def agent(self, *, supervisor=False, **options):
        api, page = self.server.sign_in(supervisor=supervisor), self.device(**options).new_page()
        page.goto(self.link(api.name))
        page.locator("[data-list=waiting]").wait_for()
        return AgentScreen(page, api)

    def customer(self, path="chat/", device=None, **options):
        page = (device or self.device(**options)).new_page()
        page.goto(f"{self.server.url}/{path}")
        return CustomerScreen(page)

    def asking(self, *first):
        """A customer without a browser, who says these things and then asks for a person."""
        customer = PageUser(self.server.url)
        for text in (*first, "/request_human"):
            customer.say(text)
        return customer

    def clear(self):
        for context in self._contexts:
            context.close()
        desk = self.server.desk
        with desk.database.read() as connection:
            senders = connection.scalars(sa.select(schema.chats.c.sender).where(schema.chats.c.case_id > 0))
            for sender in senders.all():
                desk.lifecycle.leave(sender, for_good=True)
        desk.casework.close_follow_ups("test", 0)
        for agent in desk.accounts.everyone():
            desk.accounts.remove(agent.name)


@pytest.fixture
def scene(server, browser):
    scene = Scene(server, browser)
    yield scene
    scene.clear()
    assert scene.errors == []
