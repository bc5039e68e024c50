"""The networks that start from nothing: the paper's own (`lstm`), and `words`."""
