"""Apologises when the action server is down. Left alone, Rasa logs the error and says nothing."""

# Rasa checks these signatures at run time, and knows only typing's List, Dict and Optional.
# ruff: noqa: UP006, UP035, UP045
from typing import Any, Dict, List, Optional

from rasa.core.policies.policy import Policy, PolicyPrediction
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.shared.core.constants import ACTION_LISTEN_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted
from rasa.shared.core.generator import TrackerWithCachedStates
from rasa.shared.core.trackers import DialogueStateTracker

APOLOGY = "utter_unavailable"


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.POLICY_WITHOUT_END_TO_END_SUPPORT, is_trainable=True)
class OutagePolicy(Policy):
    """A failed action leaves no events. So each of this assistant's own must say something or set a slot."""

    @staticmethod
    def get_default_config() -> Dict[str, Any]:
        return {"priority": 8}  # above RulePolicy, which would listen after a failed form

    def train(
        self, training_trackers: List[TrackerWithCachedStates], domain: Domain, **kwargs: Any
    ) -> Resource:
        return self._resource

    def predict_action_probabilities(
        self,
        tracker: DialogueStateTracker,
        domain: Domain,
        rule_only_data: Optional[Dict[str, Any]] = None,
        **kwargs: Any,
    ) -> PolicyPrediction:
        probabilities = self._default_predictions(domain)
        latest = tracker.events[-1] if tracker.events else None
        own_actions = {*domain.user_actions, *domain.form_names} - set(domain.responses)
        if isinstance(latest, ActionExecuted) and latest.action_name in own_actions:
            action = APOLOGY
        elif tracker.latest_action_name == APOLOGY:
            action = ACTION_LISTEN_NAME
        else:
            return self._prediction(probabilities)
        probabilities[domain.index_for_action(action)] = 1.0
        # Any other kind of prediction loses to an active form.
        return self._prediction(probabilities, is_no_user_prediction=True)
