"""An assistant's model and rules, loaded from its config for use outside Rasa."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from rasa_ssa.common.errors import SsaError
from rasa_ssa.escalation import Escalator
from rasa_ssa.escalation.chat import Chat
from rasa_ssa.project.layout import Project
from rasa_ssa.project.settings import POLICY, SCORER, PolicySettings, ScorerSettings
from rasa_ssa.satisfaction import Model

_RASAS_KEYS = ("pipeline", "policies", "recipe", "language")


@dataclass(frozen=True)
class Monitoring:
    """A model and the escalation rules. It holds no chat's state, so share it between threads."""

    model: Model
    escalator: Escalator
    description: str
    """Which they are, such as "the bundled model and the rules in config.yml"."""

    def chat(self) -> Chat:
        """A new chat with this model and these rules."""
        return Chat(self.model, self.escalator)

    @classmethod
    def load(
        cls, config: str | os.PathLike[str] | None = None, model: str | os.PathLike[str] | None = None
    ) -> Monitoring:
        """Load the rules in `config`, and the model folder `model`, or else the one that the config names.

        `config` is an assistant's config.yml, or a file with only the settings of EscalationPolicy.

        Raises:
            SsaError: The config or the model is missing or wrong.
        """
        if config is None:
            loaded = Model.load(model)
            escalator = Escalator(thresholds=loaded.config.thresholds)
            return cls(loaded, escalator, f"{_name_of(model)} and the default rules")
        project = Project.around(Path(config))
        scorer, policy = _settings(project)
        if model is None and scorer.model:
            model = project.folder / scorer.model
        loaded, name = Model.load(model), _name_of(model)
        if model is None and scorer.train_from:
            name += " (not the one that `train_from` trains, which is inside Rasa's archive)"
        with project.importable(), project.blaming_config():
            escalator = policy.escalator(loaded.config.thresholds)
        return cls(loaded, escalator, f"{name} and the rules in {project.config_path.name}")


def _name_of(model: str | os.PathLike[str] | None) -> str:
    return "the bundled model" if model is None else f"the model {Path(model).resolve().name}"


def _settings(project: Project) -> tuple[ScorerSettings, PolicySettings]:
    if not project.config_path.is_file():
        raise SsaError(f"There is no {project.config_path}. Name an assistant's config.yml.")
    is_rasas = any(key in project.config for key in _RASAS_KEYS)
    scorer = project.options_of("pipeline", SCORER)
    policy = project.options_of("policies", POLICY) if is_rasas else project.config
    with project.blaming_config():
        if policy is None:
            raise SsaError(
                "EscalationPolicy is not among the policies, so there are no rules to use. "
                "Run `rasa-ssa init`, or leave the config out for the default rules."
            )
        return ScorerSettings.parse(scorer or {}), PolicySettings.parse(policy)
