"""`rasa-ssa serve`, over HTTP."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from aiohttp.test_utils import TestClient, TestServer
from click.testing import CliRunner

from rasa_ssa.cli import main
from rasa_ssa.service import server
from rasa_ssa.service.scorer import MOST_TURNS
from tests.support.service import call, serving

TEXTS = [
    "Where is my order?",
    "We sell gift cards.",
    "我要找 my lawyer \ud83d",
    "Sorry.",
    "",
    "Hello?",
    "rival",
]


def dialogue(texts, name="chat"):
    turns = [{"role": ("user", "bot")[number % 2], "text": text} for number, text in enumerate(texts)]
    return {"id": name, "turns": turns}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("service")


@pytest.fixture(scope="module")
def port(folder):
    with serving(folder) as port:
        yield port


def test_chats_that_grow_branch_and_repeat_at_once_get_what_the_score_command_prints(port, folder):
    growing = [dialogue(TEXTS[:length], f"c{length}") for length in range(len(TEXTS) + 1)]
    chats = [*growing, dialogue([*TEXTS[:2], "Thanks!"]), dialogue(TEXTS * 6), *reversed(growing)] * 2
    (folder / "chats.jsonl").write_text("".join(json.dumps(chat) + "\n" for chat in chats))
    options = ["--json", "--config", str(folder / "rules.yml")]
    printed = CliRunner().invoke(main, ["score", str(folder / "chats.jsonl"), *options]).stdout.splitlines()
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda chat: call(port, "/v1/score", chat), chats))
    assert answers == [(200, line) for line in printed]
    assert '"reason": "legal"' in printed[3]


def test_the_description_has_every_route_and_every_key_of_an_answer(port):
    description = json.loads(call(port, "/openapi.json", token="")[1])
    routes = server.Service(None, workers=1).application().router.routes()
    assert set(description["paths"]) == {route.resource.canonical for route in routes}
    answer = json.loads(call(port, "/v1/score", dialogue(["rival", "Hello"]))[1])
    parts = {"ScoredDialogue": answer, "ScoredTurn": answer["turns"][0], "ServerTurn": answer["turns"][1]}
    for name, part in {**parts, "Escalation": answer["turns"][0]["escalation"]}.items():
        assert set(description["components"]["schemas"][name]["properties"]) == set(part)


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ("", 400, "not valid JSON"),
        (b"\xff{", 400, "not valid JSON"),
        ("[" * 200_000, 400, "not valid JSON"),
        ('{"turns": [{"role": "user", "text": ' + "[" * 490 + "]" * 490 + "}]}", 400, "turn 1"),
        ([dialogue(TEXTS)], 400, "one JSON object"),
        ({"turns": 3}, 400, "turns"),
        ({"turns": [*dialogue(TEXTS)["turns"], {"role": "robot", "text": "hi"}]}, 400, "turn 8"),
        (dialogue(["hi"] * (MOST_TURNS + 1)), 413, "5,001 turns"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_bad_request_is_refused_with_its_cause(port, body, status, message):
    call(port, "/v1/score", dialogue(TEXTS))  # so that the start of one of these is in the cache
    refused, text = call(port, "/v1/score", body)
    assert (refused, message in json.loads(text)["error"]) == (status, True)
    assert "`--" not in text and "line 1:" not in text  # a caller has no options and no file


@pytest.mark.parametrize("rating", [{"rating": 9}, {"Rating": "n/a, left early"}, {"satisfaction": 0.7}])
def test_a_rating_on_any_scale_changes_no_answer(port, rating):
    assert call(port, "/v1/score", dialogue(TEXTS) | rating) == call(port, "/v1/score", dialogue(TEXTS))


def test_no_depth_of_nesting_is_a_fault_of_the_service(port):
    bodies = ('{"turns": [{"role": "user", "text": ' + "[" * n + "]" * n + "}]}" for n in range(950, 1000))
    assert {call(port, "/v1/score", body)[0] for body in bodies} == {400}


def test_a_huge_body_is_refused_before_it_is_sent(port):
    status, text = call(port, "/v1/score", "", headers={"Content-Length": str(server.MOST_BYTES + 1)})
    assert (status, "2,097,152 bytes" in text) == (413, True)


def test_only_health_and_the_description_need_no_token(port):
    assert call(port, "/health", token="") == (200, '{"status": "ok"}')
    assert [call(port, "/v1/score", dialogue(TEXTS), token=token)[0] for token in ("", "wröng")] == [401, 401]
    assert [call(port, "/metrics", token="")[0], call(port, "/v1/score")[0]] == [401, 405]
    assert 'ssa_requests_total{status="401"} 2.0' in call(port, "/metrics")[1]


def test_an_address_that_others_can_reach_needs_a_token_and_a_busy_port_is_named(port, monkeypatch):
    monkeypatch.delenv("RASA_SSA_TOKEN", raising=False)
    assert (
        "Choose another --host or --port" in CliRunner().invoke(main, ["serve", "--port", str(port)]).stderr
    )
    # So that nothing is bound, even if the check is broken.
    monkeypatch.setattr(server.socket, "create_server", lambda *_, **__: pytest.fail("It would listen."))
    result = CliRunner().invoke(main, ["serve", "--host", "0.0.0.0"])
    assert (result.exit_code, "RASA_SSA_TOKEN" in result.stderr) == (1, True)


def test_a_long_dialogue_lets_others_pass_and_too_many_are_refused_at_once(monkeypatch):
    monkeypatch.setattr(server, "MOST_WAITING", 2)
    started, may_end = [], threading.Event()

    def score(body):
        started.append(body)
        while body == b"long" and not may_end.wait(0.01):
            yield
        return b"{}"

    async def scenario():
        async with TestClient(TestServer(server.Service(score, workers=1).application())) as client:
            waiting, statuses = [], []
            for count in (1, 2):
                waiting.append(asyncio.ensure_future(client.post("/v1/score", data=b"long")))
                while started.count(b"long") < count:
                    await asyncio.sleep(0.01)
                statuses.append((await client.post("/v1/score", data=b"short")).status)
            may_end.set()
            return statuses + [response.status for response in await asyncio.gather(*waiting)]

    assert asyncio.run(asyncio.wait_for(scenario(), 120)) == [200, 503, 200, 200]
