"""What the pages read: the queue, a chat, search, saved replies and the team's figures."""
