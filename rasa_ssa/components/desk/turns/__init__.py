"""Takes each turn: locks the chat, lets the bot or a person have it, and stores it in both stores."""
