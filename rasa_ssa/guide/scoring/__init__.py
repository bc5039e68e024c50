"""Gives each opinion an aspect and a score, and sums them up for each restaurant."""
