"""Referee argues against a research paper before a reviewer does."""

__version__ = "0.1.0"
