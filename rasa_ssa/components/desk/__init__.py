"""The agent desk as a Rasa channel: its hooks into the agent, and its HTTP routes."""
