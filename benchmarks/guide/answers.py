"""How well, and how fast, the guide answers. DB is a guide of reviews/measure/tripadvisor-london.jsonl.gz.

python -m benchmarks.guide.answers ask DB dev|test      the answers, to be read and judged
python -m benchmarks.guide.answers shown DB dev|test    200 of their phrases and quotes, likewise
python -m benchmarks.guide.answers tally                the counts of the judgements in questions/

questions/README.md says how the questions were written, and how to judge.
"""

from __future__ import annotations

import json
import random
import re
import sqlite3
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import click

from rasa_ssa.guide import Answer, Guide
from rasa_ssa.tables import read_rows

QUESTIONS = Path(__file__).with_name("questions")

db_argument = click.argument("db", type=click.Path(exists=True, dir_okay=False, path_type=Path))
part_argument = click.argument("part", type=click.Choice(["dev", "test"]))


def last_answers(db: Path, part: str) -> Iterator[tuple[dict[str, Any], Answer]]:
    """Each conversation with its last answer. At the end, prints the times of all the answers."""
    guide, timings = Guide(db), []
    for row in read_rows(QUESTIONS / f"{part}.jsonl"):
        context = None
        for question in row.values["questions"]:
            started = time.process_time()
            answer = guide.ask(question, context)
            timings.append(1000 * (time.process_time() - started))
            context = answer.context
        yield row.values, answer
    p95 = quantiles(timings, n=20)[-1]
    click.echo(f"{len(timings)} answers: median {median(timings):.1f} ms, p95 {p95:.1f} ms", err=True)


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@db_argument
@part_argument
def ask(db: Path, part: str) -> None:
    """Print each conversation with its last answer, as a line of JSON."""
    for number, (conversation, answer) in enumerate(last_answers(db, part)):
        click.echo(json.dumps({"number": number, **conversation, "answer": answer.text}, ensure_ascii=False))


@main.command()
@db_argument
@part_argument
def shown(db: Path, part: str) -> None:
    """A sample of what the answers put in quotation marks, each with its claim and the passage it is from."""
    items = {}
    for _, answer in last_answers(db, part):
        head = ""
        for line in answer.text.splitlines() if answer.restaurants else ():
            is_listed = re.match(r"- |\d\. |One review", line)
            claim = f"{head} {line}" if is_listed else (head := line)
            # The diner's own words are in quotation marks too.
            for words in re.findall(r'"([^"]+)"', re.sub(r'(I took|says?) "[^"]+"(?=\.| to mean)', "", line)):
                places = [place for place in answer.restaurants if place in line] or answer.restaurants
                items[words] = places, " ".join(re.sub(r'"[^"]+"|\([^()]*\d{4}\)', "", claim).split())
    query = """select text from reviews join listings on listings.id = listing
        where name in (select value from json_each(?))"""
    with closing(sqlite3.connect(db)) as connection:
        for number, words in enumerate(random.Random(0).sample(sorted(items), 200)):
            places, claim = items[words]
            rows = connection.execute(query, [json.dumps(places)])
            # A quote has single spaces, and single quotation marks for the review's double ones.
            texts = (" ".join(text.replace('"', "'").split()) for (text,) in rows)
            text = next((text for text in texts if words.lower() in text.lower()), "")
            at = text.lower().find(words.lower())
            passage = text[max(0, at - 80) : at + len(words) + 80]
            record = {"number": number, "shown": words, "claim": claim, "passage": passage}
            click.echo(json.dumps(record, ensure_ascii=False))


@main.command()
def tally() -> None:
    """Each file has a model's verdict on every item that `ask test` or `shown test` printed."""
    for file in sorted(QUESTIONS.glob("*.judged.jsonl")):
        verdicts = Counter(row.values["verdict"] for row in read_rows(file))
        shares = (
            f"{name} {count} ({count / verdicts.total():.1%})" for name, count in verdicts.most_common()
        )
        click.echo(f"{file.name}: {', '.join(shares)}")


if __name__ == "__main__":
    main()
