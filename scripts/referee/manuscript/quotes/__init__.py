"""Finds a quote in a paper, forgiving what honest quoting changes and nothing else.

`spelling` writes quote and paper alike. Their letters and digits then find the candidates
(`passages`), and `agreement` judges all that lies between. `views` are the forms in which a paper
may be quoted, and `readings` the ways in which a quote may have been typed.
"""

from referee.manuscript.quotes.index import Match, QuoteIndex, too_short

__all__ = ["Match", "QuoteIndex", "too_short"]
