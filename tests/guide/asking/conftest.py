import csv
from pathlib import Path

import pytest

from rasa_ssa.guide import Guide


@pytest.fixture(scope="session")
def guide(demo_db):
    return Guide(demo_db)


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """Twelve undated reviews of three places."""
    return Guide.build(
        [Path(__file__).with_name("small_guide.csv")], tmp_path_factory.mktemp("small") / "g.db"
    )


@pytest.fixture(scope="session")
def build_guide(tmp_path_factory):
    def build(header, rows):
        folder = tmp_path_factory.mktemp("asking")
        with (folder / "r.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        return Guide.build([folder / "r.csv"], folder / "g.db")

    return build
