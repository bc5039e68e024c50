"""What a turn writes: its lines and its tracker events. And how a chat is erased or purged."""
