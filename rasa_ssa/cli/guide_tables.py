"""What the guide's commands print for people."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

_SUMMARY = {
    "rows": "Rows read",
    "new": "New reviews",
    "duplicate": "Skipped: duplicates, or already in the guide",
    "no text": "Skipped: no text",
    "no restaurant": "Skipped: no restaurant",
    "not a restaurant": "Skipped: businesses that serve no food",
    "owner reply": "Owners' replies, left out",
    "junk rating": "Kept without their unreadable rating",
    "unreadable date": "Kept without their unreadable date",
    "HTML cleaned": "Cleaned of HTML",
    "cut short": "Cut to 20,000 characters",
    "other language": "Not in English, and left out of the guide",
    "reviews": "Reviews in the guide",
    "restaurants": "Restaurants in the guide",
    "branches": "Of those, branches of chains",
}


def print_summary(title: str, counts: dict[str, int]) -> None:
    rows = [(label, counts[name]) for name, label in _SUMMARY.items() if name in counts]
    Console().print(_table(title, ["", ""], rows))


def print_restaurant(entry: dict[str, Any]) -> None:
    rows = [
        (name, a["score"], a["mentions"], "; ".join(a["phrases"])) for name, a in entry["aspects"].items()
    ]
    title = f"{entry['restaurant']}: {entry['reviews']:,} reviews"
    Console().print(_table(title, ["Aspect", "Score", "Reviews", "Typical phrases"], rows))


def print_scores(entries: Iterable[dict[str, Any]], aspects: list[str]) -> None:
    rows = [
        (e["restaurant"], e["reviews"], *(e["aspects"].get(name, {}).get("score", "") for name in aspects))
        for e in entries
    ]
    header = ["Restaurant", "Reviews", *(name.capitalize() for name in aspects)]
    console = Console()
    console.width = max(console.width, 30 + sum(len(name) + 3 for name in header[1:]))
    console.print(_table("Scores from 1 to 5", header, rows))


def print_analyses(results: Iterable[dict[str, Any]]) -> None:
    console = Console()
    for number, result in enumerate(results, 1):
        rows = []
        for name, score in result["aspects"].items():
            phrases = (f"{p['text']} ({p['score']:.1f})" for p in result["phrases"] if p["aspect"] == name)
            rows.append((name, score, "; ".join(phrases)))
        note = "" if rows else f": {result.get('skipped', 'no opinion')}"
        console.print(_table(f"Review {number}{note}", ["", "", ""], rows))


def _cell(value: object) -> Text:
    """`Text`, so that brackets in a review are never read as markup."""
    if isinstance(value, float):
        return Text(f"{value:.1f}", "green" if value >= 3.5 else "red" if value < 2.8 else "yellow")
    return Text(f"{value:,}" if isinstance(value, int) else str(value))


def _table(title: str, header: list[str], rows: Iterable[Iterable[object]]) -> Table:
    table = Table(
        box=box.SIMPLE_HEAD, show_header=any(header), title_justify="left", min_width=min(len(title), 72)
    )
    table.title = Text(title, "bold")
    for name in header:
        table.add_column(Text(name), overflow="fold")
    for row in rows:
        table.add_row(*map(_cell, row))
    return table
