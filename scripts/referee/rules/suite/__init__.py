"""The rules of a suite workdir, and its two linters' reports. Importing this registers them."""

from referee.rules.suite import citations, results, shape, wording
from referee.rules.suite.linters import citations_report, draft_report

__all__ = ["citations", "citations_report", "draft_report", "results", "shape", "wording"]
