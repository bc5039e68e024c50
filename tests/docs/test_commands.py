"""The manual's command lines are parsed as `rasa-ssa` would parse them, and not run."""

import re
import shlex
from contextlib import suppress
from itertools import groupby

import click
import pytest

from rasa_ssa.cli import main
from tests.support.manual import PAGES, ROOT, blocks, inline


def command_lines(block):
    for line in block.text.replace("\\\n", " ").splitlines():
        if "rasa-ssa " in line:
            lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
            lexer.whitespace_split = True
            for _, group in groupby(lexer, lambda word: word in ("&&", "&", "|", ";", ">", "<")):
                words = list(group)
                while words and re.match(r"[A-Z_]+=", words[0]):
                    words.pop(0)
                if words[:1] == ["rasa-ssa"]:
                    yield pytest.param(words[1:], id=f"{block} {' '.join(words[1:3])}")


def command_and_arguments(words):
    command = main
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        assert words[0] in command.commands, f"There is no command {words[0]}."
        command, words = command.commands[words[0]], words[1:]
    return command, words


@pytest.mark.parametrize("words", [line for block in blocks("sh", "bash") for line in command_lines(block)])
def test_a_command_line_is_accepted(words, monkeypatch):
    monkeypatch.setattr(click.Path, "convert", lambda self, value, *_: value)  # the reader has the files
    command, arguments = command_and_arguments(words)
    with suppress(click.exceptions.Exit):  # --help
        command.make_context("rasa-ssa", arguments)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_command_in_a_sentence_exists_with_its_options(page):
    for code in (token.content for token in inline(page) if token.type == "code_inline"):
        if re.match("rasa-ssa [a-z]", code):
            command, arguments = command_and_arguments(code.removesuffix("…").split()[1:])
            known = {flag for one in command.params for flag in (*one.opts, *one.secondary_opts)}
            assert {word for word in arguments if word.startswith("--")} <= {*known, "--help"}, code


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_scripts_and_make_targets_exist(page):
    text = page.read_text(encoding="utf-8")
    for module in re.findall(r"-m ((?:benchmarks|recipes|docs)[\w.]*\w)[\s`]", text):
        path = ROOT / module.replace(".", "/")
        assert path.with_suffix(".py").exists() or (path / "__main__.py").exists(), module
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(encoding="utf-8"), re.MULTILINE)
    code = [block.text for block in blocks("sh", "bash", pages=[page])]
    code += [token.content for token in inline(page) if token.type == "code_inline"]
    assert set(re.findall(r"^make ([a-z][\w-]*)", "\n".join(code), re.MULTILINE)) <= set(targets)
