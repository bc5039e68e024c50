"""How well, and how fast, the guide answers. DB is a guide of reviews/measure/tripadvisor-london.jsonl.gz.

python -m benchmarks.guide.answers ask DB dev|test    the answers, to be read and judged
python -m benchmarks.guide.answers shown DB           200 phrases and quotes with their reviews, likewise
python -m benchmarks.guide.answers tally              the counts of the judgements in questions/
"""

from __future__ import annotations

import json
import random
import re
import sqlite3
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles

import click

from rasa_ssa.guide import Guide
from rasa_ssa.tables import read_rows

QUESTIONS = Path(__file__).with_name("questions")
SHOWING = [
    "how is the food at {}?",
    "how is the service at {}?",
    "is {} good value?",
    "what is the atmosphere like at {}?",
    "how are the portions at {}?",
    "is {} noisy?",
    "what do people complain about at {}?",
    "what should I order at {}?",
    "is {} good for kids?",
    "is {} good for a birthday?",
    "does {} get orders wrong?",
]

db_argument = click.argument("db", type=click.Path(exists=True, dir_okay=False, path_type=Path))


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@db_argument
@click.argument("part", type=click.Choice(["dev", "test"]))
def ask(db: Path, part: str) -> None:
    """Print each conversation's last answer as a line of JSON, and the times of all the answers."""
    guide, timings = Guide(db), []
    for number, row in enumerate(read_rows(QUESTIONS / f"{part}.jsonl")):
        context = None
        for question in row.values["questions"]:
            started = time.process_time()
            answer = guide.ask(question, context)
            timings.append(1000 * (time.process_time() - started))
            context = answer.context
        click.echo(json.dumps({"number": number, **row.values, "answer": answer.text}, ensure_ascii=False))
    p95 = quantiles(timings, n=20)[-1]
    click.echo(f"{len(timings)} answers: median {median(timings):.1f} ms, p95 {p95:.1f} ms", err=True)


@main.command()
@db_argument
@click.option("--seed", default=0, show_default=True)
def shown(db: Path, seed: int) -> None:
    """A sample of what answers put in quotation marks, each with its line and the passage it is from."""
    guide, items = Guide(db), {}
    for place in (entry["restaurant"] for entry in guide.show()):
        for question in SHOWING:
            head, *lines = guide.ask(question.format(place)).text.splitlines()
            for line in (head, *lines):
                for words in re.findall(r'"([^"]+)"', "" if line.startswith("I took") else line):
                    claim = re.sub(r'"[^"]+"|\([^()]*\d{4}\)', "", line if line == head else f"{head} {line}")
                    items[place, words] = " ".join(claim.split())
    query = """select text from reviews join listings on listings.id = listing
        where name = ? and instr(lower(text), lower(?))"""
    with closing(sqlite3.connect(db)) as connection:
        for number, (place, words) in enumerate(random.Random(seed).sample(sorted(items), 200)):
            [text] = connection.execute(query, [place, words]).fetchone() or [""]
            at = text.lower().find(words.lower())
            passage = text[max(0, at - 80) : at + len(words) + 80]
            record = {"number": number, "shown": words, "claim": items[place, words], "passage": passage}
            click.echo(json.dumps(record, ensure_ascii=False))


@main.command()
def tally() -> None:
    """Each file has a model's verdict on every item that `ask test` or `shown` printed."""
    for file in sorted(QUESTIONS.glob("*.judged.jsonl")):
        verdicts = Counter(row.values["verdict"] for row in read_rows(file))
        shares = (
            f"{name} {count} ({count / verdicts.total():.1%})" for name, count in verdicts.most_common()
        )
        click.echo(f"{file.name}: {', '.join(shares)}")


if __name__ == "__main__":
    main()
