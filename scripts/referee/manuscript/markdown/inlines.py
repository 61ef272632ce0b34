"""Turns the Markdown of one passage into reading text."""

import html
from collections.abc import Callable

from referee.errors import RefereeError
from referee.manuscript.markdown.attributes import attributes, hiding
from referee.manuscript.markdown.crossrefs import noun_of
from referee.manuscript.markdown.draft import Draft, Kind
from referee.manuscript.markdown.passage import Passage, Range
from referee.manuscript.markdown.tex import Context, TexWriter
from referee.manuscript.markdown.tokens import Token, tokens_of
from referee.manuscript.outline import Piece

MAX_BRACKET_DEPTH = 50

_PUNCTUATION = {"--": "–", "---": "—", "...": "…"}
_QUOTES = {'"': "“”", "'": "‘’"}
_POSITIONS = {"^": "superscript", "sup": "superscript", "~": "subscript", "sub": "subscript"}
_INLINE_TAGS = frozenset(
    """a abbr b big cite code del em font i ins kbd mark s small span strike strong sub sup tt u
    var""".split()  # noqa: SIM905
)
_BLOCK_TAGS = frozenset(
    """aside blockquote br caption center col colgroup dd details div dl dt embed figcaption
    figure h1 h2 h3 h4 h5 h6 hr img li ol p pre section summary table tbody td th thead tr
    ul""".split()  # noqa: SIM905
)


def write_inlines(draft: Draft, passage: Passage, context: Context, position: str = "") -> None:
    writer = _Writer(draft, passage, context, position)
    writer.write(0, len(writer.tokens), (0, len(passage.text)))


class _Writer(TexWriter):
    def __init__(self, draft: Draft, passage: Passage, context: Context, position: str) -> None:
        super().__init__(draft, passage, context, position)
        self.tokens = tokens_of(self.text, context.link_names)
        self._depth = 0
        self._citing = False
        self._naming = True  # whether a reference reads "Figure 1", or "1"
        self._writers: dict[str, Callable[[Token], object]] = {
            "gap": lambda _: None,
            "shortcode": lambda _: None,
            "span": self._code,
            "display": self._display,
            "maths": self._maths,
            "bracketed": self._bracketed,
            "environment": self._environment,
            "bookdown": lambda token: self._reference(token, token.match["target"], "{number}"),
            "latex": self._latex,
            "escape": lambda token: self._replace(token, token.match[0][1]),
            "address": self._address,
            "html": self._html,
            "entity": lambda token: self._replace(token, html.unescape(token.match[0])),
            "note": self._note,
            "key": self._key,
            "script": self._script,
            "punctuation": self._punctuation,
        }

    def write(self, index: int, stop: int, span: Range) -> None:
        """Writes a range of the passage, which holds the tokens from `index` to `stop`."""
        at = span[0]
        while index < stop:
            token = self.tokens[index]
            self._copy(at, token.start)
            if token.kind == "open" and token.partner > index:
                self._brackets(index)
                index = token.partner
            elif token.kind in self._writers:
                self._writers[token.kind](token)
            else:
                self._copy(token.start, token.end)
            at, index = self.tokens[index].end, index + 1
        self._copy(at, span[1])

    def _punctuation(self, token: Token) -> None:
        typed = token.match[0]
        if typed in _QUOTES:
            before = self.text[max(token.start - 3, 0) : token.start].rstrip("*_")[-1:]
            self._replace(token, _QUOTES[typed][before.strip() not in "([{-—–/"])
        elif typed == ";":
            self._replace(token, "," if self._citing else typed)
        else:
            self._replace(token, _PUNCTUATION[typed])

    def _script(self, token: Token) -> None:
        inner = self.passage.cut(token.start + 1, token.end - 1)
        write_inlines(self.draft, inner, self.context, _POSITIONS[token.match[0][0]])

    def _code(self, token: Token) -> None:
        if token.match["code_braces"] in ("{=latex}", "{=tex}", "{=html}"):
            write_inlines(self.draft, self.passage.cut(*token.match.span("code")), self.context)
        else:
            self.draft.mark(Kind.CODE, self._copy(*token.match.span("code")), self._source(token))

    def _address(self, token: Token) -> None:
        inset = token.match[0].startswith("<")
        end = token.start + len(token.match[0].rstrip(">.,;:"))
        self.draft.mark(Kind.CODE, self._copy(token.start + inset, end), self._source(token))
        self._copy(end, token.end - inset)

    def _html(self, token: Token) -> None:
        tag = token.match["tag"].lower()
        if tag in _BLOCK_TAGS:
            self._replace(token, " ")
        elif tag not in _INLINE_TAGS:
            self._copy(token.start, token.end)  # such as the token <unk>
            return
        if tag in _POSITIONS:
            self._position = "" if token.match["closing"] else _POSITIONS[tag]
        element = attributes(token.match["inside"])
        if element.id:
            self.draft.mark(Kind.LABEL, None, self._source(token), element.id)
        if tag in ("img", "embed") and (file := element.values.get("src")):
            self.draft.mark(Kind.IMAGE, None, self._source(token), file)

    def _key(self, token: Token) -> None:
        key = token.match["braced"] or token.match["bare"]
        dash = token.match[0].startswith("-")
        if dash and not self._depth:
            self._copy(token.start, token.start + 1)
            token.start, dash = token.start + 1, False
        if noun_of(key):
            form = "{noun} {number}" if self._naming and not dash else "{number}"
            self._reference(token, key[0].lower() + key[1:], form)
        elif self._citing or self.context.has_bibliography:
            source = self._source(token)
            self.draft.write(Piece("" if self._citing else "[", source[0], source[0] + 1))
            span = self._copy(*token.match.span("braced" if token.match["braced"] else "bare"))
            self.draft.insert("" if self._citing else "]", source[1])
            self.draft.mark(Kind.CITATION, span, source, key, "citep" if self._citing else "citet")
        else:
            self._copy(token.start, token.end)

    def _note(self, token: Token) -> None:
        name, context = token.match["note_name"], self.context
        if name not in context.notes:
            self.draft.mark(
                Kind.MISSING_NOTE, self._copy(token.start, token.end), self._source(token), name
            )
        elif name not in context.read_notes and not self.draft.in_note:
            context.read_notes.add(name)
            source = self._source(token)
            self._footnote(source, lambda: write_inlines(self.draft, context.notes[name], context))

    def _footnote(self, source: Range, write: Callable[[], None]) -> None:
        draft = self.draft
        draft.insert(" ", source[0])
        start = draft.write(Piece("[Footnote: ", source[0], source[0] + 1))[0]
        outer, draft.in_note = draft.in_note, True
        write()
        draft.in_note = outer
        end = draft.write(Piece("]", source[1] - 1, source[1]))[1]
        draft.mark(Kind.FOOTNOTE, (start, end), source)

    def _brackets(self, index: int) -> None:
        self._depth += 1
        if self._depth > MAX_BRACKET_DEPTH:
            name = self.context.name
            raise RefereeError(
                f"{name} nests brackets deeper than the limit of {MAX_BRACKET_DEPTH}"
            )
        opening = self.tokens[index]
        closing = self.tokens[opening.partner]
        source = self.passage.source(opening.start, closing.end)
        element = attributes(opening.braces)

        def inside() -> None:
            self.write(index + 1, opening.partner, (opening.end, closing.start))

        if element.id:
            self.draft.mark(Kind.LABEL, None, source, element.id)
        if opening.match[0] == "^[":
            self._footnote(source, inside)
        elif opening.braces and (reason := hiding(element)):
            self.draft.mark(
                Kind.HIDDEN, None, source, self.text[opening.end : closing.start], reason
            )
        elif opening.match[0] == "![" and opening.destination is not None:
            self.draft.mark(Kind.IMAGE, None, source, opening.destination)
        elif opening.destination is not None or opening.braces:
            start = self.draft.length
            inside()
            if (target := opening.destination or "").startswith("#") and target[1:]:
                self.draft.mark(
                    Kind.REFERENCE, (start, self.draft.length), source, target[1:], "link"
                )
        else:
            self._plain_brackets(index, inside)
        self._depth -= 1

    def _plain_brackets(self, index: int, inside: Callable[[], None]) -> None:
        """Brackets stay, except around cross-references: `[Fig. @fig-x]` reads "Fig. 1"."""
        opening = self.tokens[index]
        closing = self.tokens[opening.partner]
        keys = [token for token in self.tokens[index : opening.partner] if token.kind == "key"]
        only_references = keys and all(noun_of(token.match["bare"] or "") for token in keys)
        outer = self._citing, self._naming
        self._citing = bool(keys)
        self._naming = not only_references or keys[0].start == opening.end
        self._copy(opening.start, opening.start if only_references else opening.end)
        inside()
        self._copy(closing.start, closing.start if only_references else closing.end)
        self._citing, self._naming = outer
