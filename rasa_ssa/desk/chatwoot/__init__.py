"""The bot as a Chatwoot agent bot."""
