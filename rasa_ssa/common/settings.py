"""Turns a section of a user's YAML into a dataclass, and says exactly what is wrong with it."""

from __future__ import annotations

import dataclasses
import difflib
import types
import typing
from collections.abc import Collection, Mapping
from typing import Annotated, Any, TypeVar

from rasa_ssa.common.errors import SsaError

_Settings = TypeVar("_Settings")

Probability = Annotated[float, "a number from 0 to 1", lambda value: 0 <= value <= 1]
Count = Annotated[int, "a whole number, 0 or more", lambda value: value >= 0]

_WORDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text", dict: "a mapping"}


def parse_settings(
    cls: type[_Settings], options: Any, place: str, *, also: Collection[str] = ()
) -> _Settings:
    """Build the dataclass `cls` from `options`, checking names and types. `place` begins any message.

    A field typed `Annotated[type, "what it must be", test]` is also tested. `also` names settings that the
    caller reads itself, so that the message for a misspelt name can offer them.
    """
    if options is None:
        options = {}
    if not isinstance(options, Mapping):
        raise SsaError(f"{place}: expected settings as `name: value` lines, found {options!r}.")
    fields = {field.name: field for field in dataclasses.fields(cls)} if dataclasses.is_dataclass(cls) else {}
    hints = typing.get_type_hints(cls, include_extras=True)
    for name, value in options.items():
        if name not in fields:
            raise unknown_name("setting", name, [*fields, *also], place)
        if not _fits(value, hints[name]):
            raise SsaError(f"{place}: `{name}` is {value!r}, but must be {_describe(hints[name])}.")
    for name, field in fields.items():
        if name not in options and field.default is field.default_factory is dataclasses.MISSING:
            raise SsaError(f"{place}: `{name}` is missing. It must be {_describe(hints[name])}.")
    return cls(**options)


def unknown_name(kind: str, name: Any, choices: Collection[str], place: str) -> SsaError:
    close = difflib.get_close_matches(str(name), choices, n=1)
    hint = f" Did you mean `{close[0]}`?" if close else ""
    valid = f"Choose from: {', '.join(choices)}." if choices else "It takes none."
    return SsaError(f"{place}: there is no {kind} `{name}`.{hint} {valid}")


def _fits(value: Any, hint: Any) -> bool:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is Annotated:
        return _fits(value, arguments[0]) and arguments[2](value)
    if origin in (typing.Union, types.UnionType):
        return any(_fits(value, argument) for argument in arguments)
    if origin is typing.Literal:
        return value in arguments
    if origin in (list, tuple):
        return isinstance(value, list | tuple) and all(_fits(item, arguments[0]) for item in value)
    if hint in (int, float):
        return isinstance(value, int | hint) and not isinstance(value, bool)
    return hint is Any or isinstance(value, origin or hint)


def _describe(hint: Any) -> str:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is Annotated:
        return str(arguments[1])
    if origin in (typing.Union, types.UnionType):
        return " or ".join(_describe(argument) for argument in arguments if argument is not type(None))
    if origin is typing.Literal:
        return f"one of {', '.join(map(str, arguments))}"
    if origin in (list, tuple):
        return f"a list, each item {_describe(arguments[0])}"
    return _WORDS.get(origin or hint, str(hint))
