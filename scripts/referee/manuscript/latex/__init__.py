"""Reads LaTeX: one tokenizer and expander, and modules that each teach it a family of commands."""

from referee.manuscript.latex import (  # noqa: F401 (importing registers their commands)
    algorithms,
    citations,
    environments,
    glossary,
    graphics,
    tables,
    theorems,
    typography,
    units,
    verbatim,
    visibility,
)
from referee.manuscript.latex.assemble import read_latex
from referee.manuscript.latex.reference_list import fragment_text

__all__ = ["fragment_text", "read_latex"]
