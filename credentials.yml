# The chat page at /chat/ and the agent desk at /desk/. Add an agent with `rasa-ssa desk add-agent NAME`.
# Its other settings, such as opening hours, webhooks, Slack and Chatwoot, are in docs/desk-admin.md.
rasa_ssa.components.DeskChannel:
  database: desk.db
  title: Restaurant guide

# Rasa's REST channel lets any caller write as any sender. Open it only behind a service of your own.
# rest:
