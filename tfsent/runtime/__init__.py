"""The model file's contract, and the classifier that follows it."""
