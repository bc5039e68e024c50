"""Precision and recall of the masking of personal data."""
