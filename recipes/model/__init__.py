"""The recipe for the bundled English and Chinese model. Run `python -m recipes.model --help`."""
