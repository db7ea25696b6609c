"""ONNX models, from opset 7 on."""
