"""Referee against one plain prompt and against a bare panel. See docs/quality.md."""
