"""Prepares and serves a copy of the reference assistant."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from rasa_ssa.desk.settings import CHANNEL
from rasa_ssa.desk.store.access.accounts import SESSION_SECONDS, Accounts
from rasa_ssa.desk.store.database import opened
from rasa_ssa.project.processes import HOST, Process, free_port, require_rasa, started
from rasa_ssa.project.reference import reference_files, write_files
from rasa_ssa.project.yaml_files import read_yaml
from rasa_ssa.satisfaction import folder as model_files

_MODEL = "models/assistant.tar.gz"
_GUIDE = "guide.db"
_DESK = "desk.db"
_AGENT = "Demo agent"
_PRIVATE = 0o600


@dataclass(frozen=True)
class Served:
    url: str
    processes: list[Process]


class Demo:
    """The assistant in `folder`, which the demo owns. `say` reports progress."""

    def __init__(self, folder: Path, say: Callable[[str], None]) -> None:
        require_rasa()
        self.folder, self._say = folder.absolute(), say
        (self.folder / "logs").mkdir(parents=True, exist_ok=True)
        # They will hold what customers write. Rasa would create them readable by everyone.
        for name in ("trackers.db", "logs/rasa.log", "logs/actions.log"):
            (self.folder / name).touch(_PRIVATE)
            (self.folder / name).chmod(_PRIVATE)

    def prepare(self, reviews: Path | None = None) -> None:
        """Copy the assistant, then train it and build its guide, unless nothing has changed."""
        files = reference_files()
        write_files(self.folder, files)
        reviews = (reviews or self.folder / "reviews.csv").absolute()
        trained_from = [content for path, content in files.items() if path.suffix == ".yml"]
        trained_from.append((model_files.BUNDLED / model_files.CONFIG).read_bytes())
        jobs = {
            _GUIDE: (
                "Building the restaurant guide",
                ["rasa_ssa", "guide", "build", str(reviews), "--db", _GUIDE],
                [reviews.name.encode(), reviews.read_bytes()],
            ),
            _MODEL: (
                "Training the assistant",
                ["rasa", "train", "--fixed-model-name", Path(_MODEL).name.removesuffix(".tar.gz")],
                trained_from,
            ),
        }
        with ExitStack() as stack:
            running = []
            for product, (title, arguments, inputs) in jobs.items():
                stamp = self.folder / f".{Path(product).name}.inputs"
                digest = hashlib.sha256(b"\0".join(inputs)).hexdigest()
                if (self.folder / product).is_file() and stamp.is_file() and stamp.read_text() == digest:
                    continue
                self._say(f"{title}…")
                stamp.unlink(missing_ok=True)
                (self.folder / product).unlink(missing_ok=True)
                log = self.folder / "logs" / f"{arguments[1]}.log"
                running.append(
                    (stack.enter_context(started(title, arguments, self.folder, log)), stamp, digest)
                )
            for process, stamp, digest in running:
                process.wait_until_done()
                stamp.write_text(digest)

    @contextmanager
    def serve(self, port: int, *, rest: bool) -> Iterator[Served]:
        """Run Rasa and the action server on loopback for as long as the block lasts."""
        port, action_port = free_port(port), free_port()
        endpoints, credentials = (
            read_yaml(self.folder / name) for name in ("endpoints.yml", "credentials.yml")
        )
        endpoints["action_endpoint"] = {"url": f"http://{HOST}:{action_port}/webhook"}
        url = f"http://{HOST}:{port}"
        credentials[CHANNEL] = {
            **(credentials[CHANNEL] or {}),
            "database": _DESK,
            "public_url": url,
            "demo": True,
        }
        if rest:
            credentials["rest"] = None
        actions = ["rasa_sdk", "--actions", "actions", "--port", str(action_port)]
        rasa = ["rasa", "run", "--model", _MODEL, "--interface", HOST, "--port", str(port)]
        rasa += ["--endpoints", self._write("endpoints", endpoints)]
        rasa += ["--credentials", self._write("credentials", credentials)]
        self._say("Starting Rasa and its action server…")
        logs = self.folder / "logs"
        with (
            started("The action server", actions, self.folder, logs / "actions.log") as action_server,
            started("Rasa", rasa, self.folder, logs / "rasa.log") as rasa_server,
        ):
            action_server.wait_until_serving(action_port)
            rasa_server.wait_until_serving(port)
            try:
                yield Served(url, [rasa_server, action_server])
            finally:
                action_server.popen.terminate()  # so that the two stop side by side

    def sign_in_token(self) -> str:
        """The token of a one-time link for the demo's supervisor, who has no password."""
        with opened(self.folder / _DESK, create=True) as database:
            accounts = Accounts(database)
            if _AGENT not in {agent.name for agent in accounts.everyone()}:
                accounts.add(_AGENT, None, supervisor=True)
            return accounts.issue_link(_AGENT, SESSION_SECONDS)

    def _write(self, name: str, data: dict[str, object]) -> str:
        path = self.folder / f".{name}.yml"
        path.write_text(json.dumps(data, indent=2), encoding="utf-8")
        return path.name
