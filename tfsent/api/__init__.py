"""A file per verb, with explicit typed keywords."""
