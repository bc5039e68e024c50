"""Getting labels for a team's own chats: choosing turns, the sheet, the desk's page and an LLM as judge."""
