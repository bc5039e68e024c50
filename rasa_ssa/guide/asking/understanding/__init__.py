"""From a question's text to its kind, its restaurants and its subjects."""
