"""English word forms and word lists."""
