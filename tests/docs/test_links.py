import re
from functools import cache
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import pytest

from tests.support.manual import PAGES, ROOT, inline, tokens

LINKED_PAGES = [*PAGES, ROOT / "CHANGELOG.md", *sorted((ROOT / "rasa_ssa").rglob("*.md"))]


@cache
def anchors(page):
    """As GitHub makes them from the headings."""
    headings = (text.content for start, text in pairwise(tokens(page)) if start.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    target = page.parent / unquote(link.path) if link.path else page
    return target.exists() and (not link.fragment or unquote(link.fragment) in anchors(target))


@pytest.mark.parametrize("page", LINKED_PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_a_file_and_a_heading(page):
    addresses = filter(None, (token.attrs.get("href") or token.attrs.get("src") for token in inline(page)))
    links = [link for link in map(urlsplit, addresses) if not link.scheme]
    assert [link.geturl() for link in links if not leads_somewhere(page, link)] == []


def test_the_pages_that_the_code_names_exist():
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "rasa_ssa").rglob("*.py"))
    named = {name for source in sources for name in re.findall(r"docs/[\w-]+\.md", source)}
    assert named and [name for name in named if not (ROOT / name).exists()] == []


def test_the_files_that_the_architecture_names_exist():
    code = (token.content for token in inline(ROOT / "docs/architecture.md") if token.type == "code_inline")
    named = [name for name in code if re.fullmatch(r"[\w/]+(\.py|\.json|/)", name)]
    folders = ("rasa_ssa", "tests", "recipes", "benchmarks", "constraints")
    paths = [path.as_posix() for name in folders for path in (ROOT / name, *(ROOT / name).rglob("*"))]
    assert (
        named
        and [name for name in named if not any(one.endswith(f"/{name}".rstrip("/")) for one in paths)] == []
    )
