"""`--teacher`: a large model labels text, and a small one learns from those labels."""
