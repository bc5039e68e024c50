import json
import os
import shutil
import socket
import subprocess
import threading
import time
import urllib.request
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from rasa_ssa.dialogues.files import read_dialogues

ANSWER = {"grade": "7", "anger": False, "request": True}


class StandIn(BaseHTTPRequestHandler):
    """Gives the replies in `server.script`, each a status and a content, and after them `ANSWER`."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"at": time.monotonic(), "path": self.path})
        status, content = self.server.script.pop(0) if self.server.script else (200, json.dumps(ANSWER))
        body = (
            {"choices": [{"message": {"content": content}}]}
            if status == 200
            else {"error": {"message": content}}
        )
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After", "1")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.requests, server.script = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def judge(run, server, trackers, tmp_path):
    def judge(*arguments, out="llm.csv", code=0):
        url = f"http://127.0.0.1:{server.server_port}/v1"
        options = ["--out", tmp_path / out, "--llm", url, "--llm-model", "tiny"]
        return run("label", trackers, *arguments, *options, code=code)

    return judge


def labelled(*sources):
    return [turn for chat in read_dialogues(sources) for turn in chat.turns if turn.is_labelled]


@pytest.mark.parametrize("out", ["llm.csv", "llm.xlsx", "llm.jsonl"])
def test_the_labels_read_back_with_their_maker(judge, tmp_path, out):
    judge(out=out)
    turns = labelled(tmp_path / out)
    assert [(turn.grade, turn.request, turn.labelled_by) for turn in turns] == [(7, True, "llm:tiny")] * 10


def test_two_rounds_as_json_lines_label_each_chat_once(judge, trackers, tmp_path, caplog):
    first, second = tmp_path / "a.jsonl", tmp_path / "b.jsonl"
    judge("--limit", 4, out=first.name)
    judge(first, out=second.name)
    for sources in ([trackers, first, second], [second, first]):
        assert (len(list(read_dialogues(sources))), len(labelled(*sources))) == (5, 10)
    assert not caplog.text


def test_it_sends_masked_text_as_data_and_asks_for_structure(judge, server):
    assert "Requests to tiny" in judge("--dry-run") and not server.requests
    judge()
    assert "jo@" not in str(server.requests) and "7911" not in str(server.requests)
    for request in server.requests:
        instructions, data = (message["content"] for message in request["messages"])
        assert json.loads(data)["message_to_grade"]["text"] not in instructions
        assert request["response_format"]["json_schema"]["strict"]
        assert request["path"] == "/v1/chat/completions"


def test_it_goes_on_after_a_stop_and_asks_nothing_twice(judge, server, tmp_path):
    server.script = [(200, json.dumps(ANSWER))] * 4 + [(401, "bad key sk-secret")]
    failure = judge(code=1)
    assert "OPENAI_API_KEY" in failure and "sk-secret" not in failure
    assert ": 6, with about" in judge()
    assert ": 0, with about" in judge()
    assert len(server.requests) == 11 and len(labelled(tmp_path / "llm.csv")) == 10


def test_a_persons_correction_of_its_sheet_is_not_overwritten(judge, tmp_path):
    judge()
    sheet = tmp_path / "llm.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b",7,", b",2,", 1))
    assert "may hold someone's labels" in judge(code=1)


def test_it_waits_as_long_as_a_429_asks(judge, server):
    server.script = [(429, "slow down")]
    judge("--limit", 1)
    refused, retried = server.requests
    assert retried["at"] - refused["at"] >= 1


def test_a_model_that_takes_no_temperature_gets_none(judge, server):
    server.script = [(400, "Unsupported value: 'temperature'")]
    judge("--limit", 2)
    assert ["temperature" in request for request in server.requests] == [True, False, False]


def test_a_bad_answer_is_no_label(judge, server, tmp_path):
    bad = [None, "I cannot", json.dumps(ANSWER | {"grade": "11"}), json.dumps(ANSWER | {"anger": "no"})]
    server.script = [(200, content) for content in [*bad, f"```json\n{json.dumps(ANSWER)}\n```"]]
    assert "No usable answer for 4" in judge()
    assert len(labelled(tmp_path / "llm.csv")) == 6
    server.script = [(200, "Sure!")] * 5
    assert "structured output" in judge("--llm-model", "other", out="other.csv", code=1)


def test_it_is_compared_with_people_and_never_overrules_them(judge, trackers, tmp_path):
    rows = [f"whatsapp:+44791112345{number},3,{grade},Ann" for number, grade in enumerate("8763")]
    (people := tmp_path / "people.csv").write_text(
        "\n".join(["conversation_id,turn,grade,labelled_by", *rows])
    )
    assert "Agreement with people on sentiment: 75% of 4 turns, kappa 0.00" in judge(people)
    makers = [turn.labelled_by for turn in labelled(trackers, people, tmp_path / "llm.csv")]
    assert (makers.count("Ann"), makers.count("llm:tiny")) == (4, 6)


@pytest.mark.skipif(
    not (shutil.which("llama-server") and os.environ.get("RASA_SSA_TEST_GGUF")),
    reason="needs llama.cpp's llama-server, and a small chat model's path in RASA_SSA_TEST_GGUF",
)
def test_llama_cpp_speaks_the_same_protocol(run, trackers, tmp_path):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --threads 1 --parallel 1 --ctx-size 2048".split()
    command = ["llama-server", "--model", os.environ["RASA_SSA_TEST_GGUF"], *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health"):
                    break
                time.sleep(0.2)
            llm = ["--llm", f"http://127.0.0.1:{port}/v1", "--llm-model", "small"]
            run("label", trackers, "--out", tmp_path / "a.jsonl", "--limit", 3, *llm)
        finally:
            server.terminate()
    assert [turn.labelled_by for turn in labelled(tmp_path / "a.jsonl")] == ["llm:small"] * 3
