"""Real processes of `rasa-ssa serve`."""

import json
from contextlib import contextmanager
from http.client import HTTPConnection

from rasa_ssa.project.processes import HOST, free_port, started
from tests.support.tiny_model import TINY_MODEL

TOKEN = "a-token-for-tests"
RULES = """
exempt_slots: [title]
rules:
  legal: {keywords: [lawyer]}
  watched: {keywords: [rival], shadow: true}
"""


@contextmanager
def serving(folder):
    """Yield the port of a service with `TOKEN` and `RULES`."""
    port = free_port()
    (folder / "rules.yml").write_text(RULES)
    command = ["rasa_ssa", "serve", "--port", str(port), "--config", "rules.yml", "--workers", "2"]
    command += ["--model", str(TINY_MODEL)]
    with started(
        "The service", command, folder, folder / "service.log", {"RASA_SSA_TOKEN": TOKEN}
    ) as process:
        process.wait_until_serving(port)
        yield port


def call(port, path, body=None, *, token=TOKEN, headers=None):
    """The status and the text of the answer. With a body, it is a POST."""
    connection = HTTPConnection(HOST, port, timeout=120)
    data = json.dumps(body) if isinstance(body, dict | list) else body
    try:
        sent = {"Authorization": f"Bearer {token}", **(headers or {})}
        connection.request("GET" if body is None else "POST", path, data, sent)
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()
