"""The bundled model beside VADER, DistilBERT SST-2 and SnowNLP. Run `python -m benchmarks.sentiment --help`."""
