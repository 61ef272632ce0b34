#!/usr/bin/env python3
"""The suite's citations linter: `citations_lint.py WORKDIR`. See docs/suite.md."""

from run import launch

launch("citations-lint")
