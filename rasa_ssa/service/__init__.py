"""Scores and the escalation decision over HTTP: see docs/service.md."""

TOKEN_VARIABLE = "RASA_SSA_TOKEN"
SCORE_PATH = "/v1/score"
