"""The network in torch (`network.py`), its batches and training loop, and the ONNX export."""
