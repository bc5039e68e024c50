"""Finds a handoff to a person that an assistant already has, and says how to combine it with monitoring."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from rasa_ssa.desk.settings import CHANNEL
from rasa_ssa.escalation.chat import Chat
from rasa_ssa.escalation.escalator import Escalator
from rasa_ssa.escalation.rules import Requested
from rasa_ssa.project.layout import Project, reading
from rasa_ssa.project.settings import POLICY, PolicySettings
from rasa_ssa.project.yaml_files import read_yaml

_HANDOFF_NAME = re.compile(
    r"hand_?(?:off|over)|escalat|live_?(?:agent|chat|support)|human_(?:agent|help|support|takeover)"
    r"|(?:^|(?:talk|speak|chat|connect|transfer|contact|request|call|want|need|ask_for)_?)"
    r"(?:(?:to|with|an?|real)_?)*(?:human|agent|person|operator|representative)s?$",
    re.IGNORECASE,
)
_ANNOTATION = re.compile(r"\[([^\]]*)\](?:\([^)]*\)|\{[^}]*\})")  # [Paris](city)
_SCORED_EXAMPLES = 3


@dataclass(frozen=True)
class Handoff:
    intents: list[str]
    action: str


def handoff_advice(project: Project) -> str | None:
    """What to do about the assistant's own handoff. None if it has none, or its config deals with it."""
    with project.importable():
        rules = PolicySettings.parse(project.options_of("policies", POLICY) or {}).escalator()
    live = [rule.handling for rule in rules.rules if not rule.handling.shadow]
    if not live or not (handoff := _find(project, rules)):
        return None
    route = "".join(f"intent `{intent}`, " for intent in handoff.intents) + f"action `{handoff.action}`"
    exempt = f"exempt_intents: [{', '.join(handoff.intents)}]"
    if CHANNEL in read_yaml(project.folder / "credentials.yml"):
        requests = rules.handling_of(Requested.reason)
        if requests.shadow or (handoff.intents and set(handoff.intents) <= set(requests.exempt_intents)):
            return None
        keep = (
            f" To keep yours for such requests, give EscalationPolicy `{exempt}`." if handoff.intents else ""
        )
        return (
            f"The assistant's own handoff ({route}) clashes with the agent desk. While an agent is online "
            "the desk takes requests for a person, so yours does not run; otherwise both act."
            f"{keep} To use the desk alone, remove that handoff; to use yours alone, remove {CHANNEL} from "
            "credentials.yml."
        )
    if any(handling.action or handling.trigger_intent for handling in live):
        return None
    if handoff.intents:
        settings = [f"trigger_intent: {handoff.intents[0]}"]
    else:
        settings = [f"action: {handoff.action}", "interrupt: true"]
    return (
        f"The assistant has its own handoff ({route}). It works as before, but escalations do not reach it. "
        "To send them there, add this under EscalationPolicy in the config:"
        + "".join(f"\n    {setting}" for setting in settings)
    )


def _find(project: Project, escalator: Escalator) -> Handoff | None:
    answers = answers_by_intent(project)
    examples = _examples(project)
    ours = {
        intent for one in escalator.rules if isinstance(one.rule, Requested) for intent in one.rule.intents
    }
    # An intent that the `requested` rule lists is meant for monitoring, if plain responses answer it.
    intents = [
        intent
        for intent, actions in answers.items()
        if (
            any(_is_handoff_name(action) or not action.startswith("utter_") for action in actions)
            if intent in ours
            else _is_handoff_name(intent) or _asks_for_a_person(examples.get(intent, []))
        )
    ]
    # First the one that customers type. Others may be buttons within the handoff, or another bot's greeting.
    intents.sort(
        key=lambda intent: (
            not _asks_for_a_person(examples.get(intent, [])),
            not examples.get(intent),
            not any(map(_is_handoff_name, answers[intent])),
        )
    )
    answering = [action for intent in intents for action in answers[intent]]
    actions = answering or list(filter(_is_handoff_name, project.declared("actions")))
    actions.sort(key=lambda action: (action.startswith("utter_"), not _is_handoff_name(action)))
    return Handoff(intents, actions[0]) if actions else None


def _is_handoff_name(name: str) -> bool:
    return "_ssa_" not in name and bool(_HANDOFF_NAME.search(name))


def _asks_for_a_person(examples: list[str]) -> bool:
    """By the model, which finds such an intent under any name and in any of its languages."""
    decisions = (Chat().customer(example).escalation for example in examples[:_SCORED_EXAMPLES])
    return bool(examples) and all(one and one.reason == Requested.reason for one in decisions)


def answers_by_intent(project: Project) -> dict[str, list[str]]:
    """The actions that follow each intent in the rules and stories."""
    answers: dict[str, list[str]] = {}
    for path, story in (*project.training_data("rules"), *project.training_data("stories")):
        with reading(path):
            steps: list[dict[str, Any]] = story.get("steps") or []
            for index, step in enumerate(steps):
                following = takewhile(lambda one: not {"intent", "or", "user"} & set(one), steps[index + 1 :])
                actions = [str(one["action"]) for one in following if "action" in one]
                for option in step.get("or") or [step]:
                    if actions and option.get("intent"):
                        answers.setdefault(str(option["intent"]), []).extend(actions)
    return answers


def _examples(project: Project) -> dict[str, list[str]]:
    examples: dict[str, list[str]] = {}
    for path, entry in project.training_data("nlu"):
        with reading(path):
            given = entry.get("examples") or ""
            lines = given.splitlines() if isinstance(given, str) else [one.get("text") for one in given]
            texts = (_ANNOTATION.sub(r"\1", line).strip("- \n") for line in lines if line)
            examples.setdefault(str(entry.get("intent")), []).extend(filter(None, texts))
    return examples
