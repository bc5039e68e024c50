"""Measurements beside peers. Run from a clone; not part of the installed package."""
