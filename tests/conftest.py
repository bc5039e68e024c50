import importlib.util
import os
from contextlib import contextmanager

import pytest
from hypothesis import HealthCheck, settings

from rasa_ssa.satisfaction import Model, folder, model
from tests.support.tiny_model import TINY_MODEL

os.environ["RASA_TELEMETRY_ENABLED"] = "false"
# Or the tests would write a key into the home folder.
os.environ["RASA_SSA_ALIAS_KEY"] = "the-key-of-the-tests-and-of-nothing-else"
os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# Rasa runs on Python 3.10 only. Everything outside these folders runs without it.
collect_ignore = [] if importlib.util.find_spec("rasa") else ["assistant", "browser", "components"]

_BUNDLED = folder.BUNDLED


@contextmanager
def _default_model(path):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(folder, "BUNDLED", path)
        model._bundled.cache_clear()
        yield Model.load()
    model._bundled.cache_clear()


@pytest.fixture(scope="session", autouse=True)
def tiny_model():
    """The tiny model, which stands in wherever code in this process names no model.

    Other processes are given its folder, through their ordinary `model` setting.
    """
    with _default_model(TINY_MODEL) as tiny:
        yield tiny


@pytest.fixture(scope="module")
def bundled_model():
    """Puts the bundled model back, for tests of its quality and for walks through the manual."""
    with _default_model(_BUNDLED) as bundled:
        yield bundled
