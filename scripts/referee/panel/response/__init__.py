"""Answering real reviewers: their points, a revision plan, and a checked letter for each."""
