"""A report as files: one HTML page, and CSV exports."""
