import csv
import json
import re
import stat

import pytest
from click.testing import CliRunner

from rasa_ssa.cli import main

MARKUP = '=1+1 </script><img src=x onerror="document.title=1"><!--'
ANSWERS = {"utter_hours": "We open at nine.", "utter_eta": "It arrives on Friday.", "utter_planted": MARKUP}
FURIOUS = "What a useless, idiotic bot. I am done with you! 太差了"


def report(*arguments):
    return CliRunner().invoke(main, ["report", *map(str, arguments)])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """An export with one bad response, and its report."""
    folder = tmp_path_factory.mktemp("report")
    with (folder / "chats.csv").open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["chat_id", "role", "text", "sentiment", "intent", "response_name", "rating", "time"])
        for number, (response, text) in enumerate(list(ANSWERS.items()) * 12):
            # Calm turns are labelled, so that only the plain case is left to the model.
            at, last = 1.7e9 + number * 1e4, ["Lovely, thank you.", "positive", "", "", 5]
            if response == "utter_planted":
                last = [FURIOUS, "", "request_human", "", 1]
            rows.writerow([number, "user", "I have a question.", "neutral", f"about_{response}", "", "", at])
            rows.writerow([number, "bot", text, "", "", response])
            rows.writerow([number, "user", *last])
    result = report(folder / "chats.csv", "--out", folder / "report.html", "--csv", folder / "rows.csv")
    assert result.exit_code == 0, result.output
    assert "'utter_planted' soured 12 of 12" in result.output
    return folder


def test_a_planted_bad_response_tops_the_ranking(folder):
    page = (folder / "report.html").read_text(encoding="utf-8")
    ranking = json.loads(re.search('type="application/json">(.*?)</script>', page)[1])["ranking"]
    top, second, _ = ranking["responses"]["rows"]
    assert (top["name"], top["text"], top["clear"], second["soured"]) == ("utter_planted", MARKUP, True, 0)
    assert ranking["intents"]["rows"][0]["name"] == "about_utter_planted"


def test_the_csv_has_a_row_for_each_chat(folder):
    with (folder / "rows.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["id"] for row in rows] == list(map(str, range(36)))
    assert (rows[2]["rated"], rows[2]["worst_message"]) == ("unsatisfied", FURIOUS)
    assert float(rows[2]["unsatisfied"]) > float(rows[0]["unsatisfied"])


def test_the_files_are_private_and_masked_unless_asked(tmp_path):
    turns = [{"role": "customer", "text": "Useless. Write to jo@example.org", "sentiment": "negative"}]
    chats = (json.dumps({"id": f"+44 7911 12345{number}", "turns": turns}) for number in range(3))
    (tmp_path / "chats.jsonl").write_text("\n".join(chats))
    outputs = tmp_path / "a.html", tmp_path / "a.csv"
    for option, shown in (("--mask", False), (None, False), ("--no-mask", True)):
        options = ["--out", outputs[0], "--csv", outputs[1], *filter(None, [option])]
        printed = report(tmp_path / "chats.jsonl", *options).output
        assert ("jo@example.org" in printed) == shown
        for text in (path.read_text(encoding="utf-8") for path in outputs):
            assert ("jo@example.org" in text, "7911 12345" in text) == (shown, shown)
    assert [stat.S_IMODE(path.stat().st_mode) for path in outputs] == [0o600, 0o600]


def test_it_replays_an_assistants_own_rules_and_says_so(folder, tmp_path):
    (tmp_path / "rules.yml").write_text("rules: {curious: {keywords: [question]}}")
    options = ["--out", tmp_path / "a.html", "--config", tmp_path / "rules.yml", "--compare", "2023-11-17"]
    printed, page = report(folder / "chats.csv", *options).output, (tmp_path / "a.html").read_text("utf-8")
    assert "the rules in rules.yml" in printed and "the rules in rules.yml" in page
    assert '["curious",{"replayed":36}]' in page
    assert "Chats before 2023-11-17 00:00 UTC: 18. After: 18.\n  Nothing changed" in printed


def test_a_source_is_never_overwritten(folder, tmp_path):
    source = folder / "chats.csv"
    before = source.read_bytes()
    (tmp_path / "link.html").symlink_to(source)
    for options in (["--out", tmp_path / "link.html"], ["--out", tmp_path / "a.html", "--csv", source]):
        assert "is one of the sources" in report(source, *options).output
    assert "must end in .html" in report(source, "--out", tmp_path / "rasa.db").output
    assert source.read_bytes() == before


def test_a_bad_source_leaves_the_last_report_whole(folder, tmp_path):
    (tmp_path / "report.html").write_text("yesterday")
    options = ["--out", tmp_path / "report.html", "--csv", tmp_path / "rows.csv"]
    result = report(folder / "chats.csv", tmp_path / "missing.jsonl", *options)
    assert (result.exit_code, "missing.jsonl" in result.output) == (1, True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"report.html": "yesterday"}


def test_the_page_works_offline_in_a_browser(folder, page, faults):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((folder / "report.html").as_uri())
    assert (faults, requests) == ([], [page.url])
    page.click(".ranking summary")
    page.click(".worst summary")
    page.click(".themes summary")
    assert (
        page.inner_text(".worst .outgoing .bubble") == page.inner_text(".themes .outgoing .bubble") == MARKUP
    )
    assert page.inner_text(".examples .negative .bubble") == FURIOUS
    assert page.inner_text(".themes summary strong") == f"“{FURIOUS}”"
    assert "No clear change" in page.inner_text(".periods tr:has-text('utter_planted')")
    assert page.locator("img").count() == 0
    assert page.evaluate("() => Object.keys(Chart.instances).length") == 3
    assert page.evaluate("() => document.documentElement.scrollWidth") == 375
    with page.expect_download() as download:
        page.click("text=Export CSV")
    assert '"utter_planted","\'=1+1' in download.value.path().read_text(encoding="utf-8")
    page.click("button[value=intents]")
    assert page.inner_text(".ranking .name") == "about_utter_planted"
    assert faults == []
