"""The agent desk: who owns each chat, what was said in it, and who gets told. It knows nothing of Rasa."""
