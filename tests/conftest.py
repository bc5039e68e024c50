import importlib.util
import os

from hypothesis import HealthCheck, settings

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
