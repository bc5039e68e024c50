"""Reads the word lists in this folder's YAML files."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from rasa_ssa.guide.english.forms import terms


@cache
def entries(file: str) -> dict[str, Any]:
    """The content of one of the files, by its name without ".yml"."""
    return YAML(typ="safe").load(Path(__file__).with_name(f"{file}.yml"))


@cache
def word_list(file: str, name: str) -> frozenset[str]:
    """One list. In the file, spaces separate its terms and _ stands for a space inside a term."""
    return frozenset(terms(entries(file)[name]))
