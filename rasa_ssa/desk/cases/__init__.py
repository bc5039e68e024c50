"""How a case opens, changes hands and closes."""
