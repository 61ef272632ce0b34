"""What is known of classes and packages by their names."""

import re

from referee.manuscript.latex.meanings import word_set

# Their commands are built in, so a copy that is shipped with the paper is not read.
KNOWN_STYLES = word_set(
    """algorithm algorithm2e algorithmic algorithmicx algpseudocode amsfonts amsmath amsrefs
    amssymb amsthm apacite
    array babel biblatex booktabs breakurl calc caption cite cleveref color colortbl comment
    enumitem environ epsf epsfig eso-pic etoolbox fancyhdr float forloop geometry graphics graphicx
    hyperref ifthen lastpage lineno listings longtable mathtools microtype minted multirow natbib
    nicefrac pgf pgfplots placeins setspace siunitx soul subcaption subfig subfigure tabularx tikz
    times titlesec todonotes ulem url wrapfig xcolor xkeyval xparse xspace"""
)
# Files of a TeX installation that papers load with \input.
INSTALLED_INPUTS = word_set(
    """glyphtounicode epsf psfig xy xypic amssym pictex prepictex postpictex insbox diagrams
    pdfcolor supp-pdf tikzlibrarycalc.code qcircuit Qcircuit binhex random ix-utf8enc.dfu"""
)

CHAPTERS = (
    r"\numberwithin{section}{chapter}\numberwithin{equation}{chapter}"
    r"\numberwithin{figure}{chapter}\numberwithin{table}{chapter}\setcounter{secnumdepth}{2}"
)
_ROMAN = r"\def\thesection{\Roman{section}}\def\thetable{\Roman{table}}"
_CLASSES = {
    r".*(book|report|reprt|thesis|memoir|svmono).*": CHAPTERS,
    r"IEEEtran|ieeeconf": _ROMAN
    + r"\def\thesubsection{\thesection-\Alph{subsection}}"
    + r"\def\thesubsubsection{\thesubsection\arabic{subsubsection}}",
    r"revtex.*": _ROMAN
    + r"\def\thesubsection{\thesection\space\Alph{subsection}}"
    + r"\def\thesubsubsection{\thesubsection\space\arabic{subsubsection}}"
    + r"\provided@label{FirstPage}\provided@label{LastPage}\provided@label{LastBibItem}",
    r"llncs": r"\setcounter{secnumdepth}{2}",
    r"acmart": r"\provided@label{TotPages}"
    + r"\numberwithin{theorem}{section}"
    + "".join(
        rf"\newaliascnt{{{name}}}{{theorem}}"
        for name in ("conjecture", "proposition", "lemma", "corollary", "example", "definition")
    ),
}
_PACKAGES = {
    "lastpage": r"\label{LastPage}",
    "pageslts": r"\provided@label{LastPage}\provided@label{LastPages}\provided@label{VeryLastPage}",
    "totpages": r"\provided@label{TotPages}",
}


def preamble_for(name: str, *, is_class: bool) -> str:
    """LaTeX that has the effect of a class or package on numbers and labels."""
    if not is_class:
        return _PACKAGES.get(name, "")
    return next((code for names, code in _CLASSES.items() if re.fullmatch(names, name)), "")
