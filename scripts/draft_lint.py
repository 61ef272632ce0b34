#!/usr/bin/env python3
"""The suite's draft linter: `draft_lint.py WORKDIR`. See docs/suite.md."""

from run import launch

launch("draft-lint")
