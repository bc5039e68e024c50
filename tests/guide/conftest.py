import csv
from pathlib import Path

import pytest
from click.testing import CliRunner

from rasa_ssa.cli import main
from rasa_ssa.guide import Guide

DEMO_REVIEWS = Path(__file__).parents[2] / "reviews.csv"


@pytest.fixture(scope="session")
def demo_db(tmp_path_factory):
    path = tmp_path_factory.mktemp("guide") / "guide.db"
    Guide.build([DEMO_REVIEWS], path)
    return path


@pytest.fixture(scope="session")
def demo_rows():
    with DEMO_REVIEWS.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


@pytest.fixture
def write_csv(tmp_path):
    def write(rows, name="input.csv"):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return tmp_path / name

    return write


@pytest.fixture
def chat():
    """Ask questions in turn, and return the last answer."""

    def ask(guide, *questions):
        answer = None
        for question in questions:
            answer = guide.ask(question, answer and answer.context)
        return answer

    return ask


@pytest.fixture
def run_guide():
    return lambda *arguments: CliRunner().invoke(main, ["guide", *map(str, arguments)])
