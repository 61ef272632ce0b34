"""Fuzzes Referee's own parsers. It needs atheris, and does not run in CI."""
