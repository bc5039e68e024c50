"""A small real Rasa bot with the tiny model, trained and run inside the test process."""

import asyncio
import contextlib
import copy
import json
import os
import uuid

import rasa
from rasa.core.agent import Agent
from rasa.core.channels.channel import CollectingOutputChannel, UserMessage
from rasa.utils.endpoints import EndpointConfig

from rasa_ssa.dialogues.events import SLOTS
from rasa_ssa.project.settings import POLICY, SCORER
from tests.support.tiny_model import TINY_MODEL

FALLBACK = "Sorry, I didn't get that."
HANDOFF = "A person is coming."
FLAGGED = "I have flagged this chat."
ASK_NAME = "Under which name?"
ASK_DAY = "For which day?"


def from_text(slot):
    conditions = [{"active_loop": "booking_form", "requested_slot": slot}]
    mappings = [{"type": "from_text", "conditions": conditions}]
    return {"type": "text", "influence_conversation": False, "mappings": mappings}


DOMAIN = {
    "version": "3.1",
    "intents": ["greet", "hours", "book", "refund", "request_human"],
    "actions": ["action_open_ticket"],
    "forms": {"booking_form": {"required_slots": ["name", "day"]}},
    "slots": {
        "name": from_text("name"),
        "day": from_text("day"),
        **{slot: {"type": "any", "mappings": [{"type": "custom"}]} for slot in (*SLOTS, "ticket")},
    },
    "responses": {
        "utter_greet": [{"text": "Hello!"}],
        "utter_hours": [{"text": "We open at nine."}],
        "utter_refund": [
            {"text": "Refunds take five days."},
            {
                "text": "I am sorry. Refunds take five days.",
                "condition": [{"type": "slot", "name": "ssa_sentiment", "value": "negative"}],
            },
        ],
        "utter_default": [{"text": FALLBACK}],
        "utter_ask_name": [{"text": ASK_NAME}],
        "utter_ask_day": [{"text": ASK_DAY}],
        "utter_booked": [{"text": "Booked for {name} on {day}."}],
        "utter_ssa_handoff": [{"text": HANDOFF}],
        "utter_ssa_flagged": [{"text": FLAGGED}],
    },
    "session_config": {"session_expiration_time": 60, "carry_over_slots_to_new_session": True},
}
KEYWORDS = {"greet": "hello", "hours": "open", "book": "book", "refund": "refund"}


def rule(name, *steps, **more):
    return {"rule": name, "steps": list(steps), **more}


RULES = [
    *(rule(name, {"intent": name}, {"action": f"utter_{name}"}) for name in ("greet", "hours", "refund")),
    rule("start", {"intent": "book"}, {"action": "booking_form"}, {"active_loop": "booking_form"}),
    rule(
        "finish",
        {"action": "booking_form"},
        {"active_loop": None},
        {"slot_was_set": [{"requested_slot": None}]},
        {"action": "utter_booked"},
        condition=[{"active_loop": "booking_form"}],
    ),
]


def train_bot(folder, *, scorer=None, policy=None, monitored=True, edit=None, nlu="", components=()):
    """Train the bot in `folder` and return its archive. `edit(domain, data)` may change either first.

    `nlu` is more training data, and `components` go into the pipeline before its FallbackClassifier.
    """
    # Keywords keep the intents certain; anything else is a fallback.
    pipeline = [
        {"name": "KeywordIntentClassifier", "case_sensitive": False},
        *components,
        {"name": "FallbackClassifier"},
    ]
    policies = [{"name": "RulePolicy"}]
    if monitored:
        model = {} if "train_from" in (scorer or {}) else {"model": str(TINY_MODEL)}
        pipeline.insert(0, {"name": SCORER, **model, **(scorer or {})})
        policies.append({"name": POLICY, **(policy or {})})
    config = {"recipe": "default.v1", "assistant_id": "test", "language": "en"}
    domain, data = copy.deepcopy(DOMAIN), {"version": "3.1", "rules": copy.deepcopy(RULES)}
    if edit:
        edit(domain, data)
    examples = "".join(f"- intent: {name}\n  examples: |\n    - {word}\n" for name, word in KEYWORDS.items())
    (folder / "data").mkdir(parents=True, exist_ok=True)
    (folder / "data/nlu.yml").write_text(f'version: "3.1"\nnlu:\n{examples}{nlu}')
    # Rasa tells a file's kind by a key at the start of a line, so top-level keys are written as YAML.
    files = {"config.yml": {**config, "pipeline": pipeline, "policies": policies}}
    for name, content in {**files, "domain.yml": domain, "data/rules.yml": data}.items():
        (folder / name).write_text("".join(f"{key}: {json.dumps(value)}\n" for key, value in content.items()))
    with working_in(folder):
        return (
            folder / rasa.train("domain.yml", "config.yml", "data", fixed_model_name=uuid.uuid4().hex).model
        )


@contextlib.contextmanager
def working_in(folder):
    before = os.getcwd()  # noqa: PTH109
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(before)


def load_agent(archive, action_url=None, **options):
    endpoint = EndpointConfig(action_url) if action_url else None
    return Agent.load(str(archive), action_endpoint=endpoint, **options)


class Chat:
    """One customer's conversation with an agent."""

    def __init__(self, agent):
        self.agent, self.sender = agent, uuid.uuid4().hex

    def say(self, text):
        """The texts of the bot's replies."""
        output = CollectingOutputChannel()
        asyncio.run(self.agent.handle_message(UserMessage(text, output, self.sender)))
        return [message["text"] for message in output.messages if "text" in message]

    @property
    def tracker(self):
        return asyncio.run(self.agent.tracker_store.retrieve(self.sender))

    def save(self, tracker):
        asyncio.run(self.agent.tracker_store.save(tracker))

    @property
    def events(self):
        return [event.as_dict() for event in self.tracker.events]

    @property
    def scores(self):
        return [event["parse_data"].get("ssa") for event in self.events if event["event"] == "user"]

    @property
    def escalations(self):
        return [event["metadata"]["ssa"] for event in self.events if "ssa" in event.get("metadata", {})]

    @property
    def reasons(self):
        return [escalation["reason"] for escalation in self.escalations]
