"""Understands a diner's question, and answers it."""
