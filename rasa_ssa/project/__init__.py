"""A Rasa project on disk: its settings for this plugin, and how it is created, extended, checked and run."""
