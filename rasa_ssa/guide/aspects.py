"""The aspects of a domain and the words that point at each. See "Other domains" in docs/guide.md."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from rasa_ssa.common.errors import SsaError
from rasa_ssa.guide.english.forms import terms

DATA = Path(__file__).with_name("data")
_WORD_LISTS = ("topics", "dishes", "implies", "of_dishes")


@dataclass
class Aspects:
    """Word-to-aspect tables, in plain types so that they can be stored as JSON."""

    names: list[str] = field(default_factory=list)
    topics: dict[str, str] = field(default_factory=dict)
    dishes: dict[str, str] = field(default_factory=dict)
    implies: dict[str, str] = field(default_factory=dict)
    of_dishes: dict[str, str] = field(default_factory=dict)
    senses: dict[str, dict[str, float]] = field(default_factory=dict)

    @classmethod
    def load(cls, path: Path | str | None = None) -> Aspects:
        """Read an aspects file, by default the bundled one for restaurants."""
        path = Path(path or DATA / "restaurants.yml")
        try:
            settings = YAML(typ="safe").load(path)
        except (OSError, YAMLError, ValueError, TypeError, RecursionError) as error:
            raise SsaError(f"{path}: cannot read the aspects: {error}") from error
        if not isinstance(settings, dict) or not settings:
            raise SsaError(f"{path}: expected aspects and their topics, such as `room: [bed, shower]`.")
        aspects = cls()
        for name, entry in settings.items():
            aspects._add(str(name).lower(), entry if isinstance(entry, dict) else {"topics": entry}, path)
        return aspects

    def _add(self, name: str, entry: dict[str, Any], path: Path) -> None:
        place = f'{path}, aspect "{name}"'
        if unknown := [key for key in entry if key not in (*_WORD_LISTS, "senses")]:
            raise SsaError(f'{place}: unknown key "{unknown[0]}". Use {", ".join(_WORD_LISTS)} or senses.')
        self.names.append(name)
        self.topics[name] = name
        for key in _WORD_LISTS:
            getattr(self, key).update(dict.fromkeys(_words(entry.get(key), place), name))
        self.topics.update(self.dishes)
        senses = entry.get("senses") or {}
        if not isinstance(senses, dict) or not all(
            isinstance(s, int | float) and 1 <= s <= 5 for s in senses
        ):
            raise SsaError(
                f"{place}: senses maps a score from 1 to 5 to words, such as `1.8: [hard, lumpy]`."
            )
        self.senses[name] = {word: float(s) for s, words in senses.items() for word in _words(words, place)}


def _words(value: Any, place: str) -> list[str]:
    if isinstance(value, list):
        return [str(word).lower() for word in value]
    if value is None or isinstance(value, str):
        return terms((value or "").replace(",", " "))
    raise SsaError(f"{place}: expected a list of words, found {value!r}.")
