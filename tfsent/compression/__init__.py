"""TFMOT magnitude pruning, then quantization-aware training that keeps the zeros."""
