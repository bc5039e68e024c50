"""From a settled request to the evidence that answers it. `wording` turns that into sentences."""
