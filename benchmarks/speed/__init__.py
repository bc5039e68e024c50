"""Speed through each interface, beside its peer in the same run. Run `python -m benchmarks.speed --help`."""
