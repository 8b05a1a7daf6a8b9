"""From Keras weights to a `.tflite`."""
