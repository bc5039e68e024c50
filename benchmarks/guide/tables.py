"""The learned scores and offsets beside the paper's.

python -m benchmarks.guide.tables [DB]    (with a guide's own refined tables as a further column)
"""

from __future__ import annotations

import json
from pathlib import Path

import click

from rasa_ssa.guide import store
from rasa_ssa.guide.mining.lexicon import BUNDLED_TABLES
from recipes.guide.learn import priors

PAPER = {
    **{"excellent": 5.0, "awesome": 4.8, "great": 4.4, "easy": 4.1, "good": 3.9, "limited": 3.4},
    **{"inattentive": 2.75, "overpriced": 2.3, "rude": 1.69, "horrible": 1.3},
    **{"super": 0.58, "extremely": 0.54, "incredibly": 0.49, "very": 0.44, "really": 0.39, "fairly": 0.13},
    **{"pretty": 0.07, "a little": -0.65, "a bit": -0.83, "not": -3.10},
}


@click.command(help=__doc__)
@click.argument("db", required=False, type=click.Path(exists=True, path_type=Path))
def main(db: Path | None) -> None:
    tables = {"Starting value": priors(), "Bundled": json.loads(BUNDLED_TABLES.read_text(encoding="utf-8"))}
    if db:
        learned = store.setting(store.connect(db), "learned")
        tables[db.name] = learned | {"scores": learned["words"]}
    columns = [PAPER, *(t["scores"] | t["adverbs"] | {"not": t["negation"]} for t in tables.values())]
    click.echo(f"| Word | Paper | {' | '.join(tables)} |\n|{'---|' * (len(columns) + 1)}")
    for word in PAPER:
        click.echo(f"| {word} | {' | '.join(f'{c[word]:.2f}' if word in c else '' for c in columns)} |")


if __name__ == "__main__":
    main()
