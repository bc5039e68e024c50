"""Reads reviews from exports."""
