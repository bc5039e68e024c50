"""Starts an assistant, or adds monitoring to one."""

from __future__ import annotations

import difflib
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rasa_ssa.common.atomic import draft_of
from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.events import ESCALATION_SLOT, SLOTS
from rasa_ssa.project.layout import Project
from rasa_ssa.project.reference import reference_files, write_files
from rasa_ssa.project.settings import FLAGGED_RESPONSE, HANDOFF_RESPONSE, POLICY, SCORER
from rasa_ssa.project.yaml_files import read_text, read_yaml, with_entries

_DATA = Path(__file__).parent / "data"


@dataclass(frozen=True)
class Edit:
    path: Path
    before: str
    after: str

    def diff(self) -> list[str]:
        lines = (self.before.splitlines(), self.after.splitlines())
        return list(difflib.unified_diff(*lines, str(self.path), str(self.path), n=1, lineterm=""))


def apply_edits(edits: list[Edit]) -> None:
    """Every draft is written before any file is replaced, so a full disk changes none."""
    with ExitStack() as drafts:
        for edit in edits:
            drafts.enter_context(draft_of(edit.path, private=False)).write_bytes(edit.after.encode())


def create_assistant(project: Project) -> tuple[list[Path], list[Path]]:
    """Copy the reference assistant. Returns the files written, and those kept because they were there."""
    files, folder = reference_files(), project.folder
    # Ours would be trained together with it. An earlier copy that was cut short may have left some of ours.
    if theirs := [path for path in project.data_files if path.read_bytes() not in files.values()]:
        raise SsaError(
            f"{theirs[0]} belongs to an assistant, but {folder} has no config.yml and no domain.yml. "
            "Name them with --config and --domain, or start a new assistant in another folder."
        )
    kept = [path for path in files if (folder / path).exists()]
    new = {path: content for path, content in files.items() if path not in kept}
    write_files(folder, new)
    return list(new), kept


def monitoring_edits(project: Project) -> list[Edit]:
    """What would add monitoring to a project. Empty if it has it. Nothing is written."""
    project.require_files()
    if project.config.get("recipe", "default.v1") != "default.v1":
        raise SsaError(
            f"{project.config_path}: only `recipe: default.v1` can be extended. Add the nodes yourself."
        )
    additions = {
        project.config_path: _config_entries(project),
        _domain_file(project): _domain_entries(project),
    }
    edits = []
    for path, sections in additions.items():
        before = read_text(path) if path.exists() else ""
        after = before or 'version: "3.1"\n'
        for key, entries in sections.items():
            after = with_entries(after, key, entries, path) if entries else after
        if any(sections.values()):
            edits.append(Edit(path, before, after))
    return edits


def _config_entries(project: Project) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for section, component in (("pipeline", SCORER), ("policies", POLICY)):
        if project.options_of(section, component) is None:
            defaults = rasa_defaults(section) if project.config.get(section) is None else []
            entries[section] = [{"name": component}, *defaults]
    return entries


def rasa_defaults(section: str) -> list[Any]:
    """Rasa fills an unset section with defaults. Once it has our component, they must be written out."""
    defaults: list[Any] = read_yaml(_DATA / "rasa_defaults.yml")[section]
    return defaults


def responses_by_language() -> dict[str, dict[str, str]]:
    return read_yaml(_DATA / "responses.yml")


def _domain_file(project: Project) -> Path:
    """The domain file to add our slots to, without changing the order of the assistant's own."""
    if not project.domain_path.is_dir():
        return project.domain_path
    # Rasa merges a folder's files in no fixed order, so only slots within one file have an order to keep.
    with_slots = [path for path, data in project.domain_files.items() if data.get("slots")]
    return with_slots[0] if len(with_slots) == 1 else project.domain_path / "ssa.yml"


def _domain_entries(project: Project) -> dict[str, Any]:
    translations = responses_by_language()
    texts = translations.get(project.language, translations["en"])
    requested = [{"type": "slot", "name": ESCALATION_SLOT, "value": "requested"}]
    wanted: dict[str, dict[str, Any]] = {
        "slots": {slot: {"type": "any", "mappings": [{"type": "custom"}]} for slot in SLOTS},
        "responses": {
            HANDOFF_RESPONSE: [{"text": texts["handoff"]}],
            FLAGGED_RESPONSE: [
                {"text": texts["flagged"]},
                {"condition": requested, "text": texts["flagged_request"]},
            ],
        },
    }
    return {
        section: {name: entry for name, entry in entries.items() if name not in project.declared(section)}
        for section, entries in wanted.items()
    }
