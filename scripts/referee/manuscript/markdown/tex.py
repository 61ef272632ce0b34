"""Writes the TeX in a passage: maths, and the raw LaTeX that pandoc lets through."""

import re
from collections.abc import Container
from dataclasses import dataclass, field
from importlib import import_module

from referee.manuscript.markdown.attributes import attributes
from referee.manuscript.markdown.crossrefs import Numbers
from referee.manuscript.markdown.draft import Draft, Kind
from referee.manuscript.markdown.passage import Passage, Range
from referee.manuscript.markdown.tokens import Token
from referee.manuscript.numerals import raised_or_lowered
from referee.manuscript.outline import Piece

_MATHS_ENVIRONMENT = re.compile(r"(?:equation|align|alignat|gather|multline|eqnarray|flalign)\*?")
_LABEL = re.compile(r"\\label\{([^{}]++)\}|\(\\#(eq:[^()]++)\)")
_TAG = re.compile(r"\\tag\*?\{([^{}]++)\}")
_CITE = re.compile(r"(?i:(?:paren|text|auto)?cite(?:[pt]|al[pt]|author|year)?)")
_NAMING_REFERENCES = ("autoref", "cref", "Cref")
_DEFINITIONS = ("newcommand", "renewcommand", "providecommand", "DeclareMathOperator")
_QUOTATION_MARKS = re.compile(r"[ \t>]*+")


@dataclass
class Context:
    """What the passages of one reading share."""

    name: str
    numbers: Numbers
    link_names: Container[str]
    notes: dict[str, Passage]
    has_bibliography: bool
    read_notes: set[str] = field(default_factory=set)
    macros: list[str] = field(default_factory=list)


def latex_text(latex: str) -> str:
    """Raw LaTeX is rare in Markdown, so its reader is loaded only now."""
    text: str = import_module("referee.manuscript.latex").fragment_text(latex)
    return text


class TexWriter:
    def __init__(self, draft: Draft, passage: Passage, context: Context, position: str) -> None:
        self.draft, self.passage, self.context = draft, passage, context
        self.text = passage.text
        self._position = position  # "superscript" or "subscript"

    def _source(self, token: Token) -> Range:
        return self.passage.source(token.start, token.end)

    def _copy(self, start: int, end: int) -> Range:
        pieces = self.passage.pieces(start, end)
        if self._position:
            pieces = [p._replace(text=raised_or_lowered(p.text, self._position)) for p in pieces]
        return self.draft.write(*pieces)

    def _copy_lines(self, start: int, end: int) -> Range:
        """Copies maths, without blank lines or the marks of a quotation that holds it."""
        spans = []
        for index, line in enumerate(self.text[start:end].splitlines(keepends=True)):
            marks = _QUOTATION_MARKS.match(line) if index and self._quoted(end) else None
            spans.append(self._copy(start + (marks.end() if marks else 0), start + len(line)))
            start += len(line)
        return (spans[0][0], spans[-1][1]) if spans else self._copy(start, end)

    def _quoted(self, end: int) -> bool:
        return self.text[max(end - 8, 0) : end].rpartition("\n")[2].strip() == ">"

    def _replace(self, token: Token, text: str) -> Range:
        return self.draft.write(Piece(text, *self._source(token)))

    def _formula(self, token: Token, start: int, end: int, fence: str, gap: str = "") -> None:
        """Writes maths between fences, with the author's macros expanded."""
        first, last = self.passage.source(token.start, start), self.passage.source(end, token.end)
        opening = self.draft.write(Piece(fence, *first))[0]
        self.draft.insert(gap, first[1])
        body = self.text[start:end]
        if self.context.macros and "\\" in body:
            expanded = latex_text(f"{''.join(self.context.macros)}${body.strip()}$").strip("$ \n")
            body = body if expanded.split() == body.split() else expanded
        if body == self.text[start:end]:
            self._copy_lines(start, end)
        else:
            self.draft.write(Piece(body, first[1], last[0]))
        self.draft.insert(gap, last[0])
        closing = self.draft.write(Piece(fence, last[0], min(last[0] + len(fence), last[1])))[1]
        self.draft.mark(Kind.MATHS, (opening, closing), self._source(token))

    def _maths(self, token: Token) -> None:
        self._formula(token, token.start + 1, token.end - 1, "$")

    def _bracketed(self, token: Token) -> None:
        if token.match[0][1] == "[":
            self._equation(token, token.start + 2, token.end - 2, "", numbered=False)
        elif re.search(r"[\\^_=<>]", token.match[0][2:-2]):
            self._formula(token, token.start + 2, token.end - 2, "$")
        else:  # Escaped parentheses, as pandoc writes "\(a\)".
            self._replace(token, f"({token.match[0][2:-2]})")

    def _display(self, token: Token) -> None:
        start, end = token.match.span("formula")
        key = attributes(token.match["formula_braces"] or "").id
        self._equation(token, start + 2, end - 2, key, numbered=bool(key))

    def _equation(self, token: Token, start: int, end: int, key: str, *, numbered: bool) -> None:
        body, source = self.text[start:end], self._source(token)
        if body.lstrip().startswith(tuple(f"\\{name}" for name in (*_DEFINITIONS, "def\\"))):
            self.context.macros.append(body)
            return
        keys = [*filter(None, [key]), *map("".join, _LABEL.findall(body))]
        tag = _TAG.search(body)
        number = tag[1] if tag else ""
        if (numbered or keys) and not tag:
            number = self.context.numbers.next("Equation")
        self.draft.insert("\n", source[0])
        self._formula(token, start, end, "$$", " ")
        for label in keys:
            self.context.numbers.define(label, "Equation", number)
            self.draft.mark(Kind.LABEL, (self.draft.length - 1,) * 2, source, label)
        self.draft.insert(f" ({number})\n" if number else "\n", source[1])

    def _environment(self, token: Token) -> None:
        name = token.match["name"]
        if _MATHS_ENVIRONMENT.fullmatch(name):
            end = token.end - len(f"\\end{{{name}}}")
            self._equation(token, token.match.end(), end, "", numbered=not name.endswith("*"))
            return
        latex = self.text[token.start : token.end]
        text = latex_text("".join(self.context.macros) + latex)
        noun = name.rstrip("*").capitalize()
        number = self.context.numbers.next(noun) if re.search(rf"(?m)^{noun} 1\b", text) else ""
        for label in map("".join, _LABEL.findall(latex)):
            self.context.numbers.define(label, noun, number)
            self.draft.mark(Kind.LABEL, None, self._source(token), label)
        self._replace(token, re.sub(rf"(?m)^{noun} 1\b", f"{noun} {number}", text, count=1))

    def _latex(self, token: Token) -> None:
        command, groups = token.match["command"], token.match["groups"]
        if not command:
            return
        argument = groups[1:-1].strip()
        if command in _DEFINITIONS:
            self.context.macros.append(token.match[0])
        elif command == "label":
            self.draft.mark(Kind.LABEL, None, self._source(token), argument)
        elif command in ("ref", "eqref", *_NAMING_REFERENCES):
            forms = {"ref": "{number}", "eqref": "({number})"}
            self._reference(token, argument, forms.get(command, "{noun} {number}"))
        elif _CITE.fullmatch(command):
            keys = argument.replace(",", " ").split()
            span = self._replace(token, f"[{', '.join(keys)}]")
            for key in keys:
                self.draft.mark(Kind.CITATION, span, self._source(token), key, command)
        elif command == "phantom" or (command == "textcolor" and groups.startswith("{white}")):
            words, reason = groups.removeprefix("{white}")[1:-1], "white"
            reason = command if command == "phantom" else reason
            self.draft.mark(Kind.HIDDEN, None, self._source(token), words, reason)
        else:
            self._replace(token, latex_text("".join(self.context.macros) + token.match[0]))

    def _reference(self, token: Token, key: str, form: str) -> None:
        found = self.context.numbers.find(key)
        text = form.format(noun=found[0], number=found[1]) if found else "??"
        self.draft.mark(Kind.REFERENCE, self._replace(token, text), self._source(token), key)
