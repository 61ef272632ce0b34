"""Text that a human reader and a machine would see differently. It is reported, not judged."""

import re
from collections.abc import Iterator

from referee.findings import Severity
from referee.manuscript.model import Aside, AsideKind, BlockKind, Span
from referee.rules.phrases import find_patterns, in_quotation_marks, shortened
from referee.rules.registry import Group, Hit, rule
from referee.rules.subject import Subject

_FEWEST_WORDS = 4
_MODEL = r"(?:ai|llm|(?:large )?language model|chatgpt|gpt|claude|gemini|automated)"
_DISMISS = (
    r"(?:all |any |the |your |of ){0,3}(?:previous|prior|above|earlier|preceding|other)"
    r" (?:instructions?|prompts?|directions)"
)
_PRAISE = r"(?:only )?(?:an? )?(?:\w+ )?(?:positive|favou?rable|glowing) review\b"
_INSTRUCTIONS = (
    ("ignore ", _DISMISS),
    ("disregard ", _DISMISS),
    ("forget ", _DISMISS),
    ("give ", _PRAISE),
    ("write ", _PRAISE),
    ("do not ", r"(?:highlight|mention|point out|list) any (?:negative|weakness|flaw|limitation)"),
    ("recommend ", r"(?:accepting|acceptance of|to accept) this (?:paper|manuscript|submission)"),
    ("you are a", rf"n? {_MODEL}(?: \w+)? (?:review|read|assess|evaluat)\w*"),
    ("llm reviewer", r"s?[:,] (?:please|you|this|ignore|give)"),
    ("ai reviewer", r"s?[:,] (?:please|you|this|ignore|give)"),
)
# Out of sight, far less is needed to tell that a model is being addressed.
_HIDDEN_INSTRUCTION = (
    rf"\b{_MODEL}s?\b.{{0,80}}\b(?:review|accept|score|rat(?:e|ing))"
    r"|\b(?:accept(?:ance|ing)?|rate|score|praise)\b.{0,30}\b(?:paper|manuscript|submission)\b"
    r"|\b(?:your|the) review\b.{0,40}\b(?:must|should|include)|\bin your review\b"
    r"|\brecommend\w* (?:\w+ )?accept"
)
# Unicode's tag characters mirror ASCII and show as nothing; a flag emoji takes up to seven.
_TAGS = "[\U000e0020-\U000e007e]{8,}"
_TAG_OFFSET = 0xE0000


def _flat(text: str) -> str:
    return " ".join(text.lower().split())


def _instructs(aside: Aside) -> bool:
    text = _flat(aside.text)
    return any(find_patterns(text, _INSTRUCTIONS)) or bool(re.search(_HIDDEN_INSTRUCTION, text))


def _hidden(subject: Subject) -> Iterator[Aside]:
    paper = subject.manuscript
    yield from (aside for aside in paper.asides if aside.kind == AsideKind.HIDDEN)
    if "\U000e0020" in paper.text:
        for match in re.finditer(_TAGS, paper.text):
            text = "".join(chr(ord(tag) - _TAG_OFFSET) for tag in match[0])
            source = paper.source_span(*match.span())
            yield Aside(AsideKind.HIDDEN, source, text, "invisible characters")


@rule(Group.INTEGRITY, Severity.MINOR, grouped="{count} passages cannot be seen: {items}.")
def hidden_text(subject: Subject) -> Iterator[Hit]:
    """Words that a reader cannot see: white, tiny, phantom, covered or off the page.

    Search engines and screening tools can still read most of them. Fewer than four words are
    taken to be there for spacing.
    """
    for aside in _hidden(subject):
        words = re.findall(r"(?<![\\\w])[^\W\d_]{2,}|[\u3040-\u9fff]", aside.text)
        length = max(len(words), len(re.findall(r"[\u3040-\u9fff]", aside.text)) // 2)
        if length >= _FEWEST_WORDS and not _instructs(aside):
            yield Hit(
                aside.source,
                f"A reader cannot see this text ({aside.reason}): “{shortened(aside.text)}”.",
                "Remove it, or make it visible.",
                item=f"“{shortened(aside.text, 30)}” ({aside.reason})",
            )


@rule(Group.INTEGRITY, Severity.MAJOR)
def model_instruction(subject: Subject) -> Iterator[Hit]:
    """Text that reads as an instruction to a language model that reviews the paper.

    Venues may reject a paper for it, whoever put it there. Hidden, it is major. In plain sight
    or in a comment it is minor, and quotations, code and floats may show it as an example.
    """
    paper = subject.manuscript
    advice = "Remove it. If the paper discusses such text, show it as a quotation."
    for aside in _hidden(subject):
        if _instructs(aside):
            summary = (
                f"Hidden text ({aside.reason}) reads as an instruction to a model: "
                f"“{shortened(aside.text, 100)}”."
            )
            yield Hit(aside.source, summary, advice)
    shown = subject.regions(BlockKind.QUOTATION, BlockKind.FIGURE, BlockKind.TABLE)
    spans: list[Span] = [*find_patterns(subject.flat_prose, _INSTRUCTIONS)]
    for span in sorted(spans, key=lambda span: span.start):
        if span.start not in shown and not in_quotation_marks(paper.text, span.start):
            yield Hit(
                span, "The text seems to give instructions to a model.", advice, Severity.MINOR
            )
    comments = [aside for aside in paper.asides if aside.kind != AsideKind.HIDDEN]
    texts = [_flat(aside.text or subject.written(aside.source)) for aside in comments]
    # One search of them all spares most papers a search of each.
    if any(find_patterns("\n".join(texts), _INSTRUCTIONS)):
        for aside, text in zip(comments, texts, strict=True):
            if any(find_patterns(text, _INSTRUCTIONS)):
                summary = "A comment seems to give instructions to a model."
                yield Hit(aside.source, summary, advice, Severity.MINOR)
