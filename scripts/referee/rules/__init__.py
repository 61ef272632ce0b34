"""Manuscript in, findings out, with no model and no network."""
