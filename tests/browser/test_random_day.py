"""Two agents and several customers act at random on a slow network that loses requests.

The seed fixes what each of them tries. Timing decides what works, and the outcome must be right either way.
Set DESK_SEEDS=1,2,3 and DESK_MOVES=400 for a longer run.
"""

import os
import random
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import pytest
from playwright.sync_api import TimeoutError as NotThere
from playwright.sync_api import expect

from tests.browser.pages import name_of

SEEDS = [int(seed) for seed in os.environ.get("DESK_SEEDS", "13").split(",")]
MOVES = int(os.environ.get("DESK_MOVES", "130"))
CUSTOMERS = 4
GLANCE_MS = 1000
# A word has every letter that is a shortcut with Alt.
WORD = re.compile(r"jkcrnqsTUHE\d+\.")
STEPS = ["Claim", "Take over", "Release", "Hand back", "Resolve", "Undo resolve"]


@dataclass
class Seat:
    """An agent, and whom and what they believe that they are writing."""

    screen: object
    customer: int = 0
    kinds: dict = None


class Day:
    def __init__(self, scene, seed):
        self.random, self.meant_for, self.done = random.Random(seed), {}, Counter()
        self.seats = [Seat(scene.agent(supervisor=True), kinds={}) for _ in range(2)]
        self.customers = [scene.customer() for _ in range(CUSTOMERS)]
        for customer in self.customers:
            customer.write("/request_human")
        self.senders = [customer.sender for customer in self.customers]
        for number, seat in enumerate(self.seats):
            seat.customer = number
            seat.screen.claim(self.customers[number])
        self.screens = [*(seat.screen for seat in self.seats), *self.customers]
        for screen in self.screens:
            self.slow_down(screen)

    def slow_down(self, screen):
        settings = {"longestLag": 400, "loss": 0.03, "seed": self.random.randrange(1, 10**6)}
        screen.page.evaluate("settings => Object.assign(network, settings)", settings)

    def word(self, sender, role):
        word = f"jkcrnqsTUHE{len(self.meant_for)}."
        self.meant_for[word] = (sender, role)
        return word

    def move(self):
        moves = {
            self.agent_types: 10,
            self.agent_switches: 4,
            self.agent_changes_kind: 2,
            self.agent_steps: 7,
            self.agent_reloads: 0.5,
            self.customer_writes: 3,
            self.customer_asks: 1.5,
            self.customer_leaves: 1,
        }
        (move,) = self.random.choices(list(moves), moves.values())
        seat, customer = self.random.choice(self.seats), self.random.randrange(CUSTOMERS)
        with suppress(NotThere):  # the button went away first
            move(seat, customer, self.random.random())
            self.done[move.__name__] += 1

    def agent_types(self, seat, _, luck):
        """Blindly, without looking where the cursor is."""
        word = self.word(self.senders[seat.customer], seat.kinds.get(seat.customer, "agent"))
        seat.screen.type(f" {word}\n" if luck < 0.7 else f" {word}")

    def agent_switches(self, seat, customer, _):
        # In one step, since a list that moves between aiming and clicking would only open another chat.
        seat.screen.row(self.customers[customer]).dispatch_event("click")
        seat.customer = customer

    def agent_changes_kind(self, seat, _, luck):
        seat.kinds[seat.customer] = "note" if luck < 0.4 else "agent"
        seat.screen.page.keyboard.press("Alt+n" if luck < 0.4 else "Alt+r")

    def agent_steps(self, seat, _, luck):
        offered = [
            name for name in seat.screen.header.locator(".steps button").all_inner_texts() if name in STEPS
        ]
        gaining = [name for name in offered if name in ("Claim", "Take over")]
        if not (choices := gaining or (offered if luck < 0.4 else [])):
            raise NotThere("nothing to do")
        name = choices[int(luck * 100) % len(choices)]
        seat.screen.button(name).dblclick(timeout=GLANCE_MS)
        self.done[name] += 1

    def agent_reloads(self, seat, *_):
        seat.screen.page.reload()
        expect(seat.screen.header).to_contain_text(name_of(self.customers[seat.customer]))
        seat.screen.page.locator("[data-list=waiting]").wait_for()
        self.slow_down(seat.screen)
        seat.screen.box.focus()
        # A chat opens on its note if it has an unsent one, which the agent sees.
        drafts = seat.screen.page.evaluate("Object.keys(localStorage).join()")
        seat.kinds = {
            number: "note" for number, one in enumerate(self.senders) if f"draft:note:{one}" in drafts
        }

    def customer_writes(self, _, customer, __):
        self.customers[customer].box.focus()
        self.customers[customer].type(f"{self.word(self.senders[customer], 'customer')}\n")

    def customer_asks(self, _, customer, __):
        self.customers[customer].box.focus()
        self.customers[customer].type("/request_human\n")

    def customer_leaves(self, _, customer, __):
        self.customers[customer].button("End chat").dblclick(timeout=GLANCE_MS)

    def settle(self):
        for screen in self.screens:
            screen.page.evaluate("Object.assign(network, {longestLag: 0, loss: 0})")
        for seat in self.seats:
            seat.screen.page.wait_for_function(
                """() => Object.entries(localStorage).every(
                    ([key, value]) => !key.includes(":outbox:") || JSON.parse(value).refusal)"""
            )
        for customer in self.customers:
            expect(customer.page.locator(".unsent")).to_have_count(0)

    def found(self):
        """Each typed word that is anywhere, with its chat, its role and whether it was sent."""
        for sender in self.senders:
            for message in self.seats[0].screen.api.get("chat", sender=sender, last=10_000)["messages"]:
                yield from ((word, sender, message["role"], True) for word in WORD.findall(message["text"]))
        for seat in self.seats:
            for customer, sender in zip(self.customers, self.senders, strict=True):
                seat.screen.open(customer)
                for role, keys in (("agent", "Alt+r"), ("note", "Alt+n")):
                    seat.screen.page.keyboard.press(keys)
                    refused = seat.screen.page.locator(f".refused.{role}").all_inner_texts()
                    kept = " ".join([seat.screen.box.input_value(), *refused])
                    yield from ((word, sender, role, False) for word in WORD.findall(kept))


@pytest.mark.parametrize("seed", SEEDS)
def test_every_word_ends_with_the_person_it_was_typed_for_or_stays_a_draft(scene, seed):
    day = Day(scene, seed)
    for _ in range(MOVES):
        day.move()
    day.settle()

    found = list(day.found())
    assert Counter(word for word, *_ in found) == Counter(day.meant_for.keys())
    assert {word: (sender, role) for word, sender, role, _ in found} == day.meant_for
    for customer, sender in zip(day.customers, day.senders, strict=True):
        theirs = {word for word, owner, role, sent in found if owner == sender and role != "note" and sent}
        for word in theirs:
            customer.sees(word)
        assert set(WORD.findall(customer.log.inner_text())) == theirs
    outcomes = Counter((role, "sent" if sent else "draft") for _, _, role, sent in found)
    print(dict(outcomes), dict(day.done))
    assert all(outcomes[role, "sent"] for role in ("agent", "note", "customer"))
