"""Rules that recompute what a paper reports. Importing this registers them.

Their patterns are strings, compiled on first use, since most papers need few of them.
"""

from referee.rules.numbers import abstract, arithmetic, audit, best, intervals, means, pvalues

__all__ = ["abstract", "arithmetic", "audit", "best", "intervals", "means", "pvalues"]
