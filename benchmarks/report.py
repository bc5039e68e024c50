"""Time, peak memory and page size of `rasa-ssa report` on simulated chats: python -m benchmarks.report

The chats are short and their texts repeat, so the model's vectors are cached. The figures show how the
readers and the report scale, not how fast new messages are scored.
"""

from __future__ import annotations

import csv
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.processes import run

_START, _DAYS = 1_709_251_200, 42
# Intent, question, response, its text, and the share of customers whom it upsets.
_TOPICS = (
    ("track_order", "Where is my parcel?", "action_track_order", "It is due on Friday.", 0.03),
    ("ask_refund", "Can I get a refund?", "utter_refund_policy", "Please see our terms of sale.", 0.45),
    ("change_address", "I need to change my address.", "utter_locked", "Orders cannot be changed.", 0.25),
    ("nlu_fallback", "the blue one in 42", "utter_default", "Sorry, I didn't understand that.", 0.3),
    ("ask_hours", "When are you open?", "utter_hours", "From 9 to 6, Monday to Saturday.", 0.01),
    ("ask_size", "Do these run small?", "utter_size_guide", "Most people take their usual size.", 0.06),
    ("ask_invoice", "可以开发票吗？", "utter_invoice", "可以的，发票会发到您的邮箱。", 0.04),
    ("ask_voucher", "How do I use a voucher?", "utter_voucher", "Enter its code at the checkout.", 0.1),
)
_UPSET = (
    "That is not what I asked.",
    "This is useless. You are wasting my time.",
    "Seriously? That doesn't help at all.",
    "Terrible service. Let me talk to a person.",
    "I have tried that twice already and it is still not working.",
    "答非所问，太差了！",
)
_CONTENT = (
    "Great, thank you!",
    "Thanks, bye.",
    "Perfect, that helps a lot.",
    "Good to know.",
    "好的，谢谢！",
)


def simulated_rows(chats: int) -> Iterator[list[object]]:
    """An export of a shop's bot, with a row for each message."""
    dice = random.Random(0)
    yield ["conversation_id", "role", "text", "intent", "response_name", "rating", "timestamp"]
    for number in range(chats):
        lines, upset = [], False
        for intent, question, response, answer, risk in dice.sample(_TOPICS, dice.choice((1, 1, 2))):
            lines += [["customer", question, intent, ""], ["bot", answer, "", response]]
            if upset := dice.random() < risk:
                break
        lines.append(["customer", dice.choice(_UPSET if upset else _CONTENT), "", ""])
        stars = dice.choice((1, 1, 2, 2, 3) if upset else (3, 4, 5, 5)) if dice.random() < 0.3 else ""
        started = _START + dice.randrange(_DAYS * 86_400)
        for place, line in enumerate(lines):
            yield [f"shop-{number}", *line, "" if place else stars, started + 20 * place]


def write_export(path: Path, chats: int) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(simulated_rows(chats))


@click.command()
@click.argument("sizes", nargs=-1, type=int)
def main(sizes: tuple[int, ...]) -> None:
    """SIZES are numbers of chats. Default: 10000 100000."""
    click.echo("| Chats | Time | Peak memory | Page |\n|---|---|---|---|")
    for chats in sizes or (10_000, 100_000):
        with tempfile.TemporaryDirectory() as folder:
            source, page = Path(folder, "chats.csv"), Path(folder, "report.html")
            write_export(source, chats)
            cost = run("report", source, "--out", page)
            size = page.stat().st_size / 1e6
            click.echo(f"| {chats:,} | {cost.wall:.0f} s | {cost.megabytes:.0f} MB | {size:.2f} MB |")


if __name__ == "__main__":
    main()
