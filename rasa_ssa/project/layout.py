"""Finds the parts of a Rasa project."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.project.yaml_files import read_yaml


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

    def require_files(self) -> None:
        for path, option in ((self.config_path, "--config"), (self.domain_path, "--domain")):
            if not path.exists():
                fix = (
                    f"Name it with {option}." if self.exists else "Run `rasa-ssa init` to start an assistant."
                )
                raise SsaError(f"There is no {path}. {fix}")

    @cached_property
    def config(self) -> dict[str, Any]:
        return read_yaml(self.config_path)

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
                return {key: value for key, value in entry.items() if key != "name"}
        return None

    @cached_property
    def _domain_files(self) -> list[dict[str, Any]]:
        return [read_yaml(path) for path in yaml_paths(self.domain_path)]

    def declared(self, section: str) -> dict[str, Any]:
        """The names in a section of the domain, across its files, each with its settings or None."""
        names: dict[str, Any] = {}
        for data in self._domain_files:
            entries = data.get(section) or []
            for entry in entries if isinstance(entries, list) else [entries]:
                names |= entry if isinstance(entry, dict) else {str(entry): None}
        return names


def yaml_paths(path: Path) -> list[Path]:
    """The YAML files under a folder, or the file itself."""
    return sorted(path.rglob("*.y*ml")) if path.is_dir() else [path]
