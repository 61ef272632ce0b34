"""Answers tasks through Claude Code, Codex or any command."""
