"""Runs, issues, patches and gates: the only code that writes the workspace or the paper."""
