"""Writes `.tflite` graphs op by op, so that a file holds builtin ops and nothing else."""
