"""A champion that plays without swiftroll: a Python module, an ONNX model or a browser script."""
