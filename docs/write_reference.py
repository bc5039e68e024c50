"""Writes reference.md from the commands' help and the settings classes: `python -m docs.write_reference`."""

from __future__ import annotations

import ast
import dataclasses
import inspect
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import click

from rasa_ssa.cli import main
from rasa_ssa.cli.options import source_options
from rasa_ssa.desk.settings import CHANNEL, ChatwootSettings, DeskSettings, WebhookSettings
from rasa_ssa.escalation.escalator import BUILT_IN_RULES, Handling
from rasa_ssa.escalation.keywords import Keywords
from rasa_ssa.project.settings import HEALTH, POLICY, SCORER, HealthSettings, PolicySettings, ScorerSettings
from rasa_ssa.satisfaction.folder import BUNDLED, CONFIG

PAGE = Path(__file__).with_name("reference.md")

_OPENING = """\
<!-- Do not edit. `make reference` writes this page from the code. -->

# Look up a command or a setting

- [Commands](#commands) gives what `rasa-ssa COMMAND --help` prints.
- [Settings in config.yml](#settings-in-configyml) covers the scorer, the policy and the rules.
- [Settings in credentials.yml](#settings-in-credentialsyml) covers the agent desk and the health checks."""


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(_cell(cell) for cell in line)} |" for line in lines)


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|")


def commands(group: click.Group = main, prefix: str = "rasa-ssa") -> Iterator[tuple[str, click.Command]]:
    """Every command that can be run, with its full name."""
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def _options(command: click.Command) -> list[tuple[str, str]]:
    context = click.Context(command, show_default=True)
    options = (option for option in command.params if isinstance(option, click.Option))
    records = filter(None, (option.get_help_record(context) for option in options))
    return [(f"`{flags}`", text) for flags, text in records]


def _reading_options() -> list[tuple[str, str]]:
    return _options(click.command()(source_options(lambda: None)))


def _command(name: str, command: click.Command) -> Iterator[str]:
    yield f"### {name}"
    yield f"```text\n{name} {' '.join(command.collect_usage_pieces(click.Context(command)))}\n```"
    for paragraph in inspect.cleandoc(command.help or "").split("\n\n"):
        text = paragraph.removeprefix("\b").strip().removeprefix("Example:").strip()
        yield f"```sh\n{inspect.cleandoc(text)}\n```" if text.startswith("rasa-ssa ") else text
    options, reading = _options(command), _reading_options()
    if set(reading) <= set(options):
        options = [option for option in options if option not in reading]
        yield "It also takes [the options for reading chats](#options-for-reading-chats)."
    if options:
        yield _table(("Option", "Meaning"), options)


def _descriptions(cls: type) -> dict[str, str]:
    """The string under each of the class's own fields. Python does not keep those, so read the source."""
    (definition,) = ast.parse(inspect.getsource(cls)).body
    return {
        field.target.id: below.value.value
        for field, below in pairwise(definition.body)
        if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr)
    }


def _default(field: dataclasses.Field[Any]) -> str:
    value = field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
    if value is dataclasses.MISSING:
        return "required"
    return "" if value in (None, (), {}) else f"`{json.dumps(value)}`"


def _settings(cls: type, defaults: Mapping[str, str] | None = None) -> str:
    """A table of the fields that a class does not inherit. `defaults` replaces some of the class's."""
    descriptions, rows = _descriptions(cls), []
    for field in dataclasses.fields(cls):
        if field.name in inspect.get_annotations(cls):
            if field.name not in descriptions:
                raise ValueError(f"{cls.__name__}.{field.name} needs a docstring on the line under it.")
            default = (defaults or {}).get(field.name) or _default(field)
            rows.append((f"`{field.name}`", default, descriptions[field.name]))
    return _table(("Setting", "Default", "Meaning"), rows)


def _rules() -> Iterator[str]:
    thresholds = json.loads((BUNDLED / CONFIG).read_bytes()).get("thresholds", {})
    for name, rule in BUILT_IN_RULES.items():
        yield f"### Rule `{name}`"
        yield inspect.cleandoc(rule.__doc__ or "")
        yield _settings(rule, {"threshold": f"`{thresholds[name]}`"} if name in thresholds else None)
    yield "### A rule with keywords"
    yield inspect.cleandoc(Keywords.__doc__ or "")
    yield _settings(Keywords)


def reference() -> str:
    """The text of the page."""
    parts = [
        _OPENING,
        "## Commands",
        *(part for name, command in commands() for part in _command(name, command)),
        "### Options for reading chats",
        "A SOURCE is any of [these files or databases](dialogues.md). Most need none of these options.",
        _table(("Option", "Meaning"), _reading_options()),
        "## Settings in config.yml",
        "### SentimentScorer",
        f"`{SCORER}`, under `pipeline`. See [adding it to an assistant](rasa.md).",
        _settings(ScorerSettings),
        "### EscalationPolicy",
        f"`{POLICY}`, under `policies`. See [escalation](escalation.md).",
        _settings(PolicySettings),
        "### On the policy or on any rule",
        "On the policy, these apply to every rule. On a rule, they apply to that rule alone.",
        _settings(Handling),
        "The rules below go under `rules`. Their default thresholds are the bundled model's. "
        "A model of your own brings its own.",
        *_rules(),
        "## Settings in credentials.yml",
        "### DeskChannel",
        f"Under `{CHANNEL}`. See [the desk](desk.md).",
        _settings(DeskSettings),
        "### Each of the desk's `webhooks`",
        _settings(WebhookSettings),
        "### The desk's `chatwoot`",
        _settings(ChatwootSettings),
        "### HealthChannel",
        f"Under `{HEALTH}`. See [deployment](deployment.md).",
        _settings(HealthSettings),
    ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
