import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

from rasa_ssa.cli import main

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands(group, prefix="rasa-ssa"):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}"


def test_every_command_is_documented():
    manual = " ".join(page.read_text(encoding="utf-8") for page in PAGES)
    # A group's table lists its commands by their last word.
    spellings = {command: (command, f"`{command.split()[-1]}") for command in commands(main)}
    assert [command for command, ways in spellings.items() if not any(way in manual for way in ways)] == []


def test_every_command_in_the_manual_exists():
    manual = " ".join(page.read_text(encoding="utf-8") for page in PAGES)
    named = set(re.findall(r"(?:`|\n)rasa-ssa ([a-z]+)", manual))
    assert named == set(main.commands)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_command_line_starts_without_a_heavy_library():
    code = "import sys, rasa_ssa.cli; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "click" in loaded
    assert not {"numpy", "onnxruntime", "rasa", "rich", "spacy", "sqlalchemy", "torch"} & set(loaded)
