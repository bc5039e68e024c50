"""Speed and memory of the guide. Each subcommand takes the data folder.

python -m benchmarks.guide.speed build|cores|size DATA
"""

from __future__ import annotations

import csv
import gzip
import os
import random
import tempfile
import time
from itertools import islice
from pathlib import Path
from statistics import median, quantiles

import click

from benchmarks.processes import Cost, run
from rasa_ssa.guide import Guide
from rasa_ssa.guide.english.forms import folded
from rasa_ssa.guide.importing.reviews import ImportOptions, Source
from rasa_ssa.guide.mining.filter import split_sentences
from rasa_ssa.guide.mining.parse import find_model
from recipes.guide import corpora

LONDON = "reviews/measure/tripadvisor-london.jsonl.gz"
CUISINES = ["Italian", "Thai", "Indian", "French", "Mexican", "Greek", "Korean", "Turkish"]

data_argument = click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))


def fresh_build(file: Path, *options: object) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        return run("guide", "build", file, "--db", Path(folder, "guide.db"), *options)


@click.group(help=__doc__)
def main() -> None:
    os.environ["OMP_NUM_THREADS"] = "1"


@main.command()
@data_argument
@click.option("--db", type=click.Path(path_type=Path), help="Keep the default build in this new file.")
def build(data: Path, db: Path | None) -> None:
    """Words a CPU second, beside stock spaCy on every 20th review, timed before and after."""
    import spacy

    texts = list(Source(data / LONDON, ImportOptions()).texts())
    words = sum(len(text.split()) for text in texts)
    stock = spacy.load(find_model())

    def stock_rate(sample: list[str]) -> float:
        started = time.process_time()
        for _ in stock.pipe(sample):
            pass
        return sum(len(text.split()) for text in sample) / (time.process_time() - started)

    rates = [stock_rate(texts[::20])]
    options = data / LONDON, "--workers", 1
    costs = {
        "default": run("guide", "build", *options, "--db", db) if db else fresh_build(*options),
        "--rules-only": fresh_build(*options, "--rules-only"),
    }
    rates.append(stock_rate(texts[1::20]))
    click.echo(f"{words:,} words. Stock spaCy: {rates[0]:,.0f} and {rates[1]:,.0f} words/s")
    for name, cost in costs.items():
        rate = words / cost.cpu
        click.echo(f"{name}: {rate:,.0f} words/s, {2 * rate / sum(rates):.2f}x")


@main.command()
@data_argument
@click.option("--reviews", default=15_116, show_default=True, help="How many of the file's reviews to use.")
def cores(data: Path, reviews: int) -> None:
    """Wall time with one worker and with two. Needs two idle cores."""
    with tempfile.TemporaryDirectory() as folder, gzip.open(data / LONDON) as london:
        file = Path(folder, "london.jsonl")
        file.write_bytes(b"".join(islice(london, reviews)))
        one, two = (fresh_build(file, "--workers", workers) for workers in (1, 2))
    click.echo(f"one: {one}\ntwo: {two}\nspeed-up: {one.wall / two.wall:.2f}x")


def write_reviews(data: Path, path: Path, reviews: int, restaurants: int) -> list[str]:
    """Real restaurant names, recombined; two short sentences a review. Returns the names."""
    chance, source = random.Random(0), corpora.cebab(data, "train")
    words = [word for name in sorted({review["restaurant"] for review in source}) for word in name.split()]
    names: dict[str, None] = {}
    while len(names) < restaurants:
        invented = "".join(chance.choice("bcdfglmnprstv") + chance.choice("aeiou") for _ in range(3)).title()
        names[
            " ".join([*chance.sample(words, chance.choice([1, 2])), chance.choice([invented, *words[:1]])])
        ] = None
    sentences = sorted({s.text for r in source for s in split_sentences(r["text"]) if len(s.text) < 40})
    with path.open("w", encoding="utf-8", newline="") as file:
        writer, listed = csv.writer(file), list(names)
        writer.writerow(["restaurant", "city", "cuisine", "rating", "text"])
        for number in range(reviews):
            index = number % restaurants
            text = " ".join(chance.sample(sentences, 2))
            writer.writerow(
                [listed[index], f"Town{index % 61}", CUISINES[index % 8], chance.randint(1, 5), text]
            )
    return listed


def time_answers(db: Path, names: list[str]) -> None:
    chance, guide = random.Random(0), Guide(db)

    def misspelt(name: str) -> str:
        index = chance.randrange(len(name))
        return (name[:index] + name[index + 1 :]).lower()

    timings, found = [], []
    for name, other in zip(chance.sample(names, 300), chance.sample(names, 300), strict=True):
        context = None
        for question in (
            f"how is the food at {name}?",
            "and the service?",
            "why?",
            f"is {misspelt(name)} noisy?",
            f"tell me about {name}",
            f"compare {name} and {other}",
            "how is the food at Zorblax Kitchen?",
            f"best {chance.choice(CUISINES)} restaurant",
            f"best {chance.choice(['service', 'steak', 'pizza'])} in Town{chance.randrange(61)}",
            f"is {name} good for kids?",
            "do they get orders wrong?",
            "what do people complain about?",
            f"where's good for {chance.choice(['a birthday', 'groups', 'a view', 'vegetarians', 'brunch'])}?",
            f"somewhere quiet and cheap for a date in Town{chance.randrange(61)}, "
            f"not {chance.choice(CUISINES)}",
        ):
            started = time.process_time()
            answer = guide.ask(question, context)
            timings.append(1000 * (time.process_time() - started))
            context = answer.context
            tests_a_name = question.startswith("how is the food at") or question.endswith("noisy?")
            if tests_a_name and "Zorblax" not in question:
                offered = answer.restaurants or [choice.label for choice in answer.choices]
                is_right = folded(name) in {folded(label.partition(" (Town")[0]) for label in offered}
                found.append((is_right, bool(answer.restaurants) and not is_right))
    click.echo(
        f"{len(timings)} answers: median {median(timings):.2f} ms, p95 {quantiles(timings, n=20)[-1]:.2f} ms"
    )
    for label, side in (("as written", found[::2]), ("a letter dropped, lower case", found[1::2])):
        right, wrong = map(sum, zip(*side, strict=True))
        click.echo(
            f"names {label}: {right} of {len(side)} answered or offered, {wrong} answered with another"
        )
    click.echo(
        f"`guide ask` as a process: {run('guide', 'ask', '--db', db, f'how is {names[0]}?').cpu:.2f} s"
    )


@main.command()
@data_argument
@click.option("--keep", type=click.Path(path_type=Path), help="Keep the files in this folder.")
def size(data: Path, keep: Path | None) -> None:
    """Peak memory at 15,000 and 150,000 reviews, then answer times among 24,000 restaurants."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        for reviews in (15_000, 150_000):
            file, db = folder / f"{reviews}.csv", folder / f"{reviews}.db"
            names = write_reviews(data, file, reviews, reviews * 16 // 100)
            click.echo(f"{reviews:,} reviews: {run('guide', 'build', file, '--db', db, '--workers', 1)}")
        time_answers(db, names)


if __name__ == "__main__":
    main()
