"""Finds the parts of a Rasa project."""

from __future__ import annotations

import os
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.common.variables import expanded
from rasa_ssa.project.yaml_files import read_yaml

# Rasa knows a file's kind by such a key, and passes over any other file in a folder.
_DATA_KEY = re.compile(rb"^(?:\xef\xbb\xbf)? *(nlu|rules|stories|responses):", re.MULTILINE)
_DOMAIN_KEY = re.compile(rb"\b(intents|entities|slots|responses|actions|forms)['\" ]*:")


class Project:
    """The Rasa project in `folder`. Its domain is `domain.yml` or the folder `domain` by default."""

    def __init__(self, folder: Path, *, config: Path | None = None, domain: Path | None = None) -> None:
        self.folder = folder
        self.config_path = config or self._first_of("config.yml", "config.yaml")
        self.domain_path = domain or self._first_of("domain.yml", "domain.yaml", "domain")

    def _first_of(self, *names: str) -> Path:
        return next(
            (self.folder / name for name in names if (self.folder / name).exists()), self.folder / names[0]
        )

    @property
    def exists(self) -> bool:
        return self.config_path.exists() or self.domain_path.exists()

    @classmethod
    def around(cls, config: Path) -> Project:
        """The project of a config file, which may be kept in a folder of the project such as `configs/`."""
        beside, above = cls(config.parent, config=config), cls(config.resolve().parent.parent, config=config)
        return above if above._has_rasas_files() and not beside._has_rasas_files() else beside

    def _has_rasas_files(self) -> bool:
        return self.domain_path.exists() or (self.folder / "endpoints.yml").exists()

    @property
    def train_command(self) -> str:
        """How to train it in its folder. Rasa finds only config.yml and domain.yml by itself."""
        command = ["rasa", "train"]
        for option, path in (("config", self.config_path), ("domain", self.domain_path)):
            if (relative := os.path.relpath(path, self.folder)) != f"{option}.yml":
                command += [f"--{option}", relative]
        return shlex.join(command)

    def require_files(self) -> None:
        for path, option in ((self.config_path, "--config"), (self.domain_path, "--domain")):
            if not path.exists():
                fix = (
                    f"Name it with {option}." if self.exists else "Run `rasa-ssa init` to start an assistant."
                )
                raise SsaError(f"There is no {path}. {fix}")

    @contextmanager
    def importable(self) -> Iterator[None]:
        """Let the project's own modules be imported, as Rasa does."""
        folder = str(self.folder.resolve())
        sys.path.insert(0, folder)
        try:
            yield
        finally:
            sys.path.remove(folder)

    @contextmanager
    def blaming_config(self) -> Iterator[None]:
        """Begin an error's message with the config file's name."""
        try:
            yield
        except SsaError as error:
            raise SsaError(f"{self.config_path}: {error}") from error

    @cached_property
    def config(self) -> dict[str, Any]:
        return read_yaml(self.config_path)

    @property
    def language(self) -> str:
        """Without the region: `pt` for `pt-BR`."""
        return re.split("[-_]", str(self.config.get("language") or "en"))[0].lower()

    def components(self, section: str) -> list[dict[str, Any]]:
        """The entries of `pipeline` or `policies`."""
        entries = self.config.get(section) or []
        if not isinstance(entries, list) or not all(
            isinstance(one, dict) and isinstance(one.get("name"), str) for one in entries
        ):
            raise SsaError(f"{self.config_path}: `{section}` must be a list of `- name: ...` entries.")
        return entries

    def options_of(self, section: str, component: str) -> dict[str, Any] | None:
        """A component's settings, or None if it is not in `section`. Any import path to it counts."""
        for entry in self.components(section):
            if entry["name"].rpartition(".")[2] == component.rpartition(".")[2]:
                return {key: expanded(value) for key, value in entry.items() if key != "name"}
        return None

    @cached_property
    def domain_files(self) -> dict[Path, dict[str, Any]]:
        return {path: read_yaml(path) for path in _yaml_paths(self.domain_path, _DOMAIN_KEY)}

    @cached_property
    def data_files(self) -> dict[Path, dict[str, Any]]:
        return {path: read_yaml(path) for path in _yaml_paths(self.folder / "data", _DATA_KEY)}

    def training_data(self, section: str) -> list[tuple[Path, Any]]:
        """The entries of `rules`, `stories` or `nlu` under data/, each with its file."""
        entries = []
        for path, data in self.data_files.items():
            with reading(path):
                entries += [(path, entry) for entry in data.get(section) or ()]
        return entries

    def declared(self, section: str) -> dict[str, Any]:
        """The names in a section of the domain, across its files, each with its settings or None."""
        names: dict[str, Any] = {}
        for data in self.domain_files.values():
            entries = data.get(section) or []
            for entry in entries if isinstance(entries, list) else [entries]:
                names |= entry if isinstance(entry, dict) else {str(entry): None}
        return names


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Give a clear error for a file that is valid YAML, but is not laid out as Rasa expects."""
    try:
        yield
    except (AttributeError, TypeError) as error:
        raise SsaError(f"{path}: not laid out as Rasa expects. `rasa data validate` shows where.") from error


def _yaml_paths(path: Path, key: re.Pattern[bytes]) -> list[Path]:
    """The YAML files under a folder that have the key, or else the file itself."""
    if not path.is_dir():
        return [path] if path.exists() else []
    files = (one for one in path.rglob("*") if one.suffix in (".yml", ".yaml") and one.is_file())
    return sorted(one for one in files if key.search(one.read_bytes()))
