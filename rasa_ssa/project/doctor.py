"""Finds what is wrong with an assistant's set-up. Each finding ends with its fix."""

from __future__ import annotations

import importlib.metadata
import importlib.util
import os
import tarfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rasa_ssa.common.database_urls import local_path
from rasa_ssa.common.errors import SsaError
from rasa_ssa.desk.settings import CHANNEL, DeskSettings, check_credentials
from rasa_ssa.desk.store.database import Database
from rasa_ssa.dialogues.events import SATISFACTION_SLOT, SENTIMENT_SLOT, SLOTS
from rasa_ssa.escalation.escalator import Handling
from rasa_ssa.guide import Guide
from rasa_ssa.project.handoffs import answers_by_intent, handoff_advice
from rasa_ssa.project.init import responses_by_language
from rasa_ssa.project.layout import Project, reading
from rasa_ssa.project.processes import require_rasa
from rasa_ssa.project.settings import (
    FLAGGED_RESPONSE,
    HANDOFF_RESPONSE,
    HEALTH,
    POLICY,
    SCORER,
    HealthSettings,
    PolicySettings,
    ScorerSettings,
)
from rasa_ssa.project.yaml_files import read_yaml
from rasa_ssa.satisfaction import Model, Monitor

_RULE_POLICY_PRIORITY = 6
_SOCKETIO_VERSION = "5.9.0"
_RASAS_INTENTS = ("nlu_fallback", "out_of_scope", "restart", "back", "session_start")
_RASAS_ACTIONS = (
    "action_default_fallback",
    "action_deactivate_loop",
    "action_restart",
    "action_session_start",
)
_ENTITY_SLOTS = (SENTIMENT_SLOT, SATISFACTION_SLOT)


@dataclass(frozen=True)
class Finding:
    message: str
    is_error: bool = True
    """False for a warning: the assistant runs, but perhaps not as intended."""


def diagnose(project: Project) -> list[Finding]:
    project.require_files()
    checks = (
        _installation,
        _scorer,
        _policy,
        _own_handoff,
        _slots,
        _slot_order,
        _endpoints,
        _channels,
        _guide,
        _trained_model,
    )
    findings: list[Finding] = []
    for check in checks:
        try:
            findings.extend(check(project))
        except SsaError as error:
            findings.append(Finding(str(error)))
    return list(dict.fromkeys(findings))  # an unreadable file fails several checks alike


def _local(project: Project, address: str) -> Path | None:
    """The file that a setting names. None for a server."""
    path = local_path(address)
    return path and project.folder / path


def _installation(project: Project) -> Iterator[Finding]:
    require_rasa()
    if (version := importlib.metadata.version("python-socketio")) != _SOCKETIO_VERSION:
        yield Finding(
            f"python-socketio is {version}, with which socket.io customers may get no replies. "
            f"Install python-socketio=={_SOCKETIO_VERSION}.",
            is_error=False,
        )


def _scorer(project: Project) -> Iterator[Finding]:
    options = project.options_of("pipeline", SCORER)
    if options is None:
        raise SsaError("SentimentScorer is not in the pipeline, so nothing is scored. Run `rasa-ssa init`.")
    if "SentimentScorer" not in project.components("pipeline")[0]["name"]:
        message = "SentimentScorer shields only later components from empty and huge messages. Put it first."
        yield Finding(message, is_error=False)
    settings = ScorerSettings.parse(options)
    if settings.training_sources:
        if importlib.util.find_spec("torch") is None:
            yield Finding("`train_from` needs torch. Install rasa-ssa with its `train` extra.")
        for source in settings.training_sources:
            if (path := _local(project, source)) and not path.exists():
                yield Finding(f"`train_from` names {source}, which does not exist. Correct the path.")
        return
    Monitor(Model.load(_local(project, settings.model) if settings.model else None))
    if not settings.model and project.language not in (languages := responses_by_language()):
        yield Finding(
            f"The bundled model is made for {', '.join(languages)}, "
            f"and may leave `{project.language}` unscored. "
            "Train one with `rasa-ssa train --encoder words`, and name it as SentimentScorer's `model`.",
            is_error=False,
        )


def _policy(project: Project) -> Iterator[Finding]:
    options = project.options_of("policies", POLICY)
    if options is None:
        raise SsaError(
            "EscalationPolicy is not among the policies, so nothing escalates. Run `rasa-ssa init`."
        )
    settings = PolicySettings.parse(options)
    actions, responses = project.declared("actions"), project.declared("responses")
    runnable = {*actions, *responses, *project.declared("forms"), *_RASAS_ACTIONS}
    runnable |= {str(name) for _, name in project.training_data("responses")}
    if len(project.components("policies")) == 1:
        yield Finding("EscalationPolicy is the only policy, so the bot never answers. Add RulePolicy.")
    if settings.priority <= _RULE_POLICY_PRIORITY:
        yield Finding("EscalationPolicy's `priority` lets a form win over it. Remove the setting.")
    with project.importable():
        rules = settings.escalator().rules
        problems = settings.domain_problems(project.declared("slots"), runnable, project.declared("intents"))
    yield from map(Finding, problems)
    endpoints = read_yaml(project.folder / "endpoints.yml")
    for rule in rules:
        handling = rule.handling
        is_custom = handling.action in actions and handling.action not in responses
        if is_custom and not endpoints.get("action_endpoint"):
            yield Finding(
                f"`{handling.action}` needs an action server. Set `action_endpoint` in endpoints.yml."
            )
        if handling.pause and not (is_custom or handling.shadow or endpoints.get("event_broker")):
            yield Finding(
                "`pause: true` silences the bot, but no `action` or event broker tells anyone. "
                "Name an action that does, or remove `pause`: the agent desk does not need it."
            )
        if handling.trigger_intent and handling.trigger_intent not in answers_by_intent(project):
            yield Finding(
                f"No rule or story under data/ answers the `trigger_intent` {handling.trigger_intent}, so an "
                "escalated customer would get a fallback. Add a rule for it.",
                is_error=False,
            )
        yield from _unknown_exemptions(project, handling)


def _unknown_exemptions(project: Project, handling: Handling) -> Iterator[Finding]:
    for section, names in (("intents", handling.exempt_intents), ("slots", handling.exempt_slots)):
        for name in names:
            if name not in project.declared(section) and name not in _RASAS_INTENTS:
                message = f"`exempt_{section}` names {name}, which the domain lacks. Correct the name."
                yield Finding(message, is_error=False)


def _own_handoff(project: Project) -> Iterator[Finding]:
    if advice := handoff_advice(project):
        yield Finding(advice, is_error=False)


def _slot_order(project: Project) -> Iterator[Finding]:
    for path, data in project.domain_files.items():
        with reading(path):
            are_ours = [name in SLOTS for name in data.get("slots") or ()]
        if are_ours and are_ours[0] and not all(are_ours):
            yield Finding(
                f"The ssa_ slots come first in {path}, which shifts every value for an action that reads "
                "slots in order. Move them to the end.",
                is_error=False,
            )


def _slots(project: Project) -> Iterator[Finding]:
    emits = bool((project.options_of("pipeline", SCORER) or {}).get("entities"))
    slots, entities = project.declared("slots"), project.declared("entities")
    for name in _ENTITY_SLOTS if emits else ():
        with reading(project.domain_path):
            influences = (entities.get(name) or {}).get("influence_conversation")
        if influences is not False:
            yield Finding(
                f"With `entities: true`, list `- {name}: {{influence_conversation: false}}` under entities."
            )
    in_rules = _slots_in_rules(project)
    for name in SLOTS:
        with reading(project.domain_path):
            slot = slots.get(name) or {"type": "any"}
            featurised = slot.get("influence_conversation", slot.get("type") != "any")
            from_entity = any(mapping.get("type") == "from_entity" for mapping in slot.get("mappings") or ())
        if name in in_rules and name not in _ENTITY_SLOTS:
            yield Finding(
                f"A rule tests {name}, which rules never see in time. Use the policy's `action` instead."
            )
        elif name in in_rules and not (emits and featurised and from_entity):
            yield Finding(
                f"A rule tests {name}, which rules see on the same turn only by opting in. Set "
                "`entities: true` on SentimentScorer, and make the slot categorical with from_entity."
            )
        elif featurised and name not in in_rules:
            yield Finding(
                f"Slot {name} influences the conversation but no rule uses it, so memorised stories stop "
                "matching. Give it `type: any`."
            )
        elif from_entity and not emits:
            yield Finding(
                f"A customer's payload can set {name} through its from_entity mapping. Use `type: custom`."
            )


def _slots_in_rules(project: Project) -> set[str]:
    names: set[str] = set()
    for path, rule in project.training_data("rules"):
        with reading(path):
            steps: list[dict[str, Any]] = [*(rule.get("condition") or ()), *(rule.get("steps") or ())]
            for slot in (slot for step in steps for slot in step.get("slot_was_set") or ()):
                names |= set(slot) if isinstance(slot, dict) else {slot}
    return names


def _endpoints(project: Project) -> Iterator[Finding]:
    endpoints = read_yaml(project.folder / "endpoints.yml")
    if endpoints.get("nlu"):
        yield Finding(
            "endpoints.yml sends messages to an NLU server, which sees each without its chat. "
            "Scores then lack their context, or are missing. Remove `nlu` there, and run one model.",
            is_error=False,
        )
    if endpoints.get("nlg"):
        yield Finding(
            f"endpoints.yml takes responses from an NLG server. Add {HANDOFF_RESPONSE} and "
            f"{FLAGGED_RESPONSE} to that server, before you use the desk, an `action` or `pause`.",
            is_error=False,
        )


def _channels(project: Project) -> Iterator[Finding]:
    credentials = read_yaml(project.folder / "credentials.yml")
    HealthSettings.parse(credentials.pop(HEALTH, None))
    if problems := check_credentials(credentials):
        yield from map(Finding, problems)
    elif CHANNEL in credentials:
        path = _local(project, DeskSettings.parse(credentials[CHANNEL]).database)
        if path and path.is_file() and path.stat().st_size:  # or else the desk creates it
            Database(path, create=False).close()


def _guide(project: Project) -> Iterator[Finding]:
    if "action_restaurant_guide" not in project.declared("actions"):
        return
    database = Path(os.environ.get("RASA_SSA_GUIDE_DB", "guide.db"))
    if (project.folder / database).exists():
        Guide(project.folder / database)
    else:
        message = (
            f"The restaurant guide has no {database}. Run `rasa-ssa guide build reviews.csv --db {database}`."
        )
        yield Finding(message, is_error=False)


def _trained_model(project: Project) -> Iterator[Finding]:
    newest = max(
        (project.folder / "models").glob("*.tar.gz"), key=lambda path: path.stat().st_ctime, default=None
    )
    if newest is None:
        return
    try:
        with tarfile.open(newest, "r:gz") as archive:
            monitored = any("SentimentScorer" in name for name in archive.getnames())
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise SsaError(f"{newest} is damaged ({error}). Run `{project.train_command}`.") from error
    if not monitored:
        yield Finding(
            f"{newest}, the newest model, was trained without monitoring. Run `{project.train_command}`.",
            is_error=False,
        )
