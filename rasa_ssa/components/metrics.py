"""This process's Prometheus counters. `HealthChannel` and the desk serve them."""

from prometheus_client import CollectorRegistry, Counter, Histogram

REGISTRY = CollectorRegistry()

SCORING_SECONDS = Histogram(
    "ssa_scoring_seconds",
    "Time taken to score a message.",
    buckets=(0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 1),
    registry=REGISTRY,
)
SCORING_ERRORS = Counter("ssa_scoring_errors", "Messages that could not be scored.", registry=REGISTRY)
DECISIONS = Counter("ssa_decisions", "Times that a rule fired.", ["reason", "shadow"], registry=REGISTRY)
ESCALATIONS = Counter("ssa_escalations", "Escalations that reached the desk.", ["reason"], registry=REGISTRY)
DESK_ERRORS = Counter("ssa_desk_errors", "Failures of the desk's database during turns.", registry=REGISTRY)
