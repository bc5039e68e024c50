# `rasa-ssa demo` writes its own copy of this file, with the port that it found free.
action_endpoint:
  url: http://127.0.0.1:5055/webhook

# On disk, so that a conversation survives a restart, as its case on the desk does.
tracker_store:
  type: SQL
  dialect: sqlite
  db: trackers.db
