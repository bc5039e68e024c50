"""The sections of a report, and what they share. `summary.py`, one level up, feeds them."""
