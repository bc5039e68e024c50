"""Cross-validation, and what it decides: class offsets, thresholds and the verdict."""
