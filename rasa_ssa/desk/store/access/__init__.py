"""Who may come in: agents' accounts and sessions, and customers' tokens."""
