"""Finds the opinions in a review."""
