"""The bundled model beside VADER, DistilBERT and SnowNLP. Run `python -m benchmarks.sentiment --help`."""
