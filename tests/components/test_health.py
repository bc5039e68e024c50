"""Health and metrics on Rasa's own server, without the desk."""

import asyncio
from pathlib import Path

import pytest
from rasa.core import run
from rasa.core.agent import Agent
from rasa.shared.exceptions import InvalidConfigException

from rasa_ssa.project.processes import HOST, free_port
from rasa_ssa.project.settings import HEALTH
from tests.support.bots import Chat, load_agent
from tests.support.service import TOKEN, call

RELEASED = Path(__file__).parents[1] / "released" / "assistant.tar.gz"


def channels(folder, settings):
    (folder / "credentials.yml").write_text(f"{HEALTH}: {settings}\n")
    return run.create_http_input_channels(None, str(folder / "credentials.yml"))


def test_it_reports_the_model_and_counts_decisions(tmp_path):
    agent, port = load_agent(RELEASED), free_port()
    Chat(agent).say("/request_human")

    async def answers():
        app = run.configure_app(channels(tmp_path, {"metrics_token": TOKEN}), enable_api=False)
        server = await app.create_server(HOST, port, return_asyncio_server=True)
        await server.startup()
        found = []
        for app.ctx.agent, path, token in (
            (Agent(), "health", ""),
            (agent, "health", ""),
            (agent, "metrics", "wrong"),
            (agent, "metrics", TOKEN),
        ):
            found.append(await asyncio.to_thread(call, port, f"/ssa/{path}", token=token))
        await server.close()
        return found

    found = asyncio.run(answers())
    assert [status for status, _ in found] == [503, 200, 401, 200]
    assert 'ssa_decisions_total{reason="requested",shadow="false"}' in found[-1][1]


def test_a_wrong_setting_is_named(tmp_path):
    with pytest.raises(InvalidConfigException, match="Did you mean `metrics_token`"):
        channels(tmp_path, {"metric_token": TOKEN})
