"""The report as a live page on this machine, from which the author works through the issues."""
