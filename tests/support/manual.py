"""The manual's pages, and the code and links in them."""

from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


class Block(NamedTuple):
    page: Path
    line: int
    text: str

    def __str__(self):
        return f"{self.page.name}:{self.line}"

    @property
    def file_name(self):
        """The file that a first line such as `# config.yml` names."""
        return self.text.split()[1].rstrip(",") if self.text.startswith("# ") else ""


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def inline(page):
    return [child for token in tokens(page) for child in token.children or ()]


def blocks(*languages, pages=PAGES):
    return [
        Block(page, token.map[0] + 1, token.content)
        for page in pages
        for token in tokens(page)
        if token.type == "fence" and token.info in languages
    ]
