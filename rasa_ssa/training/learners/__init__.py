"""The choices of `--encoder`: each fits a model to a team's chats."""
