"""Keras and ONNX files, read into plain modules without running any of their code."""
