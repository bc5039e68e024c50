"""Gets replies to customers and alerts to other systems, through a durable outbox."""
