"""One fit loop for hard labels, soft labels, pruning and quantization, and the run it makes."""
