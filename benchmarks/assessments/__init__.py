"""Runs each assessment on cases that should fire and cases that should not."""
