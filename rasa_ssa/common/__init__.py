"""What every other package needs: errors, settings, safe writes and database URLs."""
