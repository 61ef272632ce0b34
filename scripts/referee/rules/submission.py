"""What a venue or arXiv asks of a submission. These rules run only on request."""

import re
from collections.abc import Iterator

from referee.findings import Severity
from referee.manuscript.model import AsideKind, BlockKind, Manuscript, Span
from referee.manuscript.sourcemap import SourceSpan
from referee.rules.phrases import shortened
from referee.rules.registry import LATEX, MARKUP, CannotRunError, Group, Hit, rule
from referee.rules.subject import Regions, Subject, mask

# Patterns are compiled where they are used, since most runs never reach them.
_ANONYMOUS = (
    r"(?i)anonym|\bblind|under review|withheld|omitted|redacted|(?:paper|submission) (?:id|#)"
)
# Styles and options that print "Anonymous" whatever \author says.
_HIDES_AUTHORS = (
    r"\\documentclass\s*\[[^\]]{0,300}(?:anonymous|blind)"
    r"|\\usepackage\s*\[[^\]]{0,100}(?:review|submission|anonymous)[^\]]{0,100}\]"
    r"|\\usepackage\s*(?:\[[^\]]{0,100}\])?\s*\{[^}]{0,40}(?:n(?:eur)?ips|icml|iclr|colm|tmlr|aistats)"
)
_SHOWS_AUTHORS = (
    r"\\usepackage\s*\[[^\]]{0,100}(?:final|preprint|accepted)|(?<!\\def)\\iclrfinalcopy"
    r"|anonymous\s*=\s*false"
)
_LEAKS = (
    (
        r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}",
        "an e-mail address",
        Severity.MAJOR,
    ),
    (r"orcid\.org/\d{4}-[\dX-]{14}", "an ORCID", Severity.MAJOR),
    (
        r"(?i)\b(?:our|my)\s(?:own\s)?(?:previous|prior|earlier|recent)\s(?:work|paper|study|article)s?"
        r"(?=[^.]{0,40}[\[(])|\bwe\s(?:have\s)?previously\s\w+(?=[^.]{0,80}\[)",
        "a citation of the authors' own work",
        Severity.MINOR,
    ),
    (
        r"(?i)\b(?:this|our)\s(?:work|research|study|project)\s(?:was|is|has\sbeen)\s(?:\w+\s){0,2}"
        r"(?:funded|supported|sponsored)\s(?:in\spart\s)?by",
        "a funding statement",
        Severity.MINOR,
    ),
)
_REPOSITORY = (
    r"(?i)(?:(?:github|gitlab)\.com|huggingface\.co|osf\.io|[\w-]{1,40}\.github\.io)/[\w./-]+"
)
_OWN_MATERIAL = (
    r"(?i)\b(?:our|we\s(?:\w+\s)?(?:release|provide|share)|(?:is|are)\s(?:\w+\s)?available)\b"
)
_LENGTHS = (
    "text(?:width|height)|(?:odd|even)sidemargin|topmargin|[hv]offset|columnsep|baselineskip"
    "|(?:dbl)?(?:text)?floatsep|intextsep|(?:above|below)(?:caption|display(?:short)?)skip|bibsep"
)
_LAYOUT_HACKS = (
    r"\\vspace\*?\s*\{\s*-[^}]{1,30}\}|\\vskip\s*-\s*[\d.]+\s*\w*"
    rf"|\\(?:setlength|addtolength)\s*\{{?\\(?:{_LENGTHS})\b\}}?"
    rf"|(?m:^)[ \t]*\\(?:{_LENGTHS})\s*=?\s*-?[\d.]+\w*"
    r"|\\(?:linespread|setstretch|renewcommand\s*\{?\\baselinestretch\}?)\s*\{\s*0?\.\d+\}"
    r"|\\(?:(?:new)?geometry|enlargethispage|titlespacing)\b"
    r"|\\usepackage\s*(?:\[[^\]]{0,200}\])?\s*\{(?:geometry|savetrees|fullpage|a4wide)\}"
)
_PRIVATE = (
    r"\b(?:TODO|FIXME|XXX|HACK)\b|\?\?|\?\s*$|^[%\s]*@\w+|^[%\s]*(?!NB)[A-Z]{2,3}:\s"
    r"|(?i:\b(?:todo|reviewers?|referees?|rebuttal|not sure|(?:should|can|do) we"
    r"|i (?:think|don't|am)|double.check|password|confidential|do not (?:share|mention)"
    r"|wtf|hopefully)\b)"
)
_PROSE_WORDS = 25


def _live_source(paper: Manuscript) -> Iterator[tuple[str, str]]:
    """Each file's name and text, with comments, unused parts and code masked."""
    code = (paper.source_span(b.start, b.end) for b in paper.blocks_of(BlockKind.CODE))
    unused = (a.source for a in paper.asides if a.kind in (AsideKind.COMMENT, AsideKind.UNUSED))
    dead: dict[str, list[Span]] = {}
    for source in (*code, *unused):
        dead.setdefault(source.file, []).append(Span(source.start, source.end))
    for name in paper.files:
        yield name, mask(paper.sources[name].text, dead.get(name, ()))


@rule(Group.SUBMISSION, Severity.MAJOR, default=False, setting="anonymous")
def anonymity_leak(subject: Subject) -> Iterator[Hit]:
    """Something that tells a blind reviewer who wrote the paper.

    Author names, e-mail addresses and ORCIDs are major, unless the venue's style hides the
    author block. Acknowledgements, funding, "our previous work [3]" and a link to the authors'
    own repository are minor, since only the authors can tell.
    """
    paper = subject.manuscript
    advice = "Remove or anonymise it for the review."
    source = "\n".join(text for _, text in _live_source(paper))
    hidden = re.search(_HIDES_AUTHORS, source) and not re.search(_SHOWS_AUTHORS, source)
    front = paper.blocks_of(BlockKind.FRONT_MATTER)
    written = " ".join(paper.text[block.start : block.end] for block in front)
    if not hidden and re.search(r"\w\w", written) and not re.search(_ANONYMOUS, written):
        yield Hit(Span(front[0].start, front[0].end), "The authors are named.", advice)
    for section in paper.sections:
        body = paper.text[section.start : section.end].lstrip()
        if re.match("(?i)acknowledge?ment", section.title) and not re.search(_ANONYMOUS, body):
            start = section.end - len(body)
            heading = Span(start, start + len(body.partition("\n")[0]))
            yield Hit(heading, "Acknowledgements can identify the authors.", advice, Severity.MINOR)
    apart = Regions(
        [*paper.blocks_of(BlockKind.BIBLIOGRAPHY), *paper.maths, *(front if hidden else ())]
    )
    for pattern, what, severity in _LEAKS:
        for match in re.finditer(pattern, paper.text):
            named = re.search(rf"{_ANONYMOUS}|example\.|@\d", match[0])
            if match.start() not in apart and not named:
                yield Hit(Span(*match.span()), f"The paper shows {what}.", advice, severity)
    for match in re.finditer(_REPOSITORY, paper.text):
        lead = paper.text[max(match.start() - 160, 0) : match.start()].rpartition(". ")[2]
        ours = re.search(_OWN_MATERIAL, lead) and not re.search(_ANONYMOUS, match[0])
        if ours and match.start() not in apart:
            summary = f"The link {match[0].rstrip('.')} may name the authors."
            yield Hit(Span(*match.span()), summary, advice, Severity.MINOR)


@rule(Group.SUBMISSION, Severity.MAJOR, default=False, setting="required_sections")
def required_section(subject: Subject) -> Iterator[Hit]:
    """A section that `required_sections` lists and the paper lacks.

    A heading, or the opening words of a paragraph, must contain the name. Case, plurals and
    "&" for "and" do not matter, and `Ethics|Broader impact` accepts either.
    """
    if not subject.settings.required_sections:
        raise CannotRunError("referee.yaml lists no required_sections")
    paper = subject.manuscript
    titles = [section.title for section in paper.sections]
    titles += re.findall(r"(?:\A|\n\n)([A-Z][\w-]*(?: [\w&-]+){0,3})[.:]", paper.text)
    titles += ["Abstract"] if paper.blocks_of(BlockKind.ABSTRACT) else []
    titles += ["References Bibliography"] if paper.bibliography.entries else []
    headings = [_words(title) for title in titles]
    for name in subject.settings.required_sections:
        if not any(_words(option) in heading for option in name.split("|") for heading in headings):
            summary = f"The paper has no “{name}” section."
            yield Hit(paper.main, summary, "Add the section, as the venue requires.")


def _words(title: str) -> str:
    words = re.findall(r"\w+", title.lower().replace("&", " and ").replace("dgem", "dgm"))
    return " " + " ".join(word.removesuffix("s") for word in words)


@rule(Group.SUBMISSION, Severity.MAJOR, default=False, setting="page_limit")
def page_limit(subject: Subject) -> Iterator[Hit]:
    """More pages than `page_limit` allows.

    The count comes from a PDF, or from `referee gate --compile`. With `page_limit_counts: main`,
    the references and appendices are free, which only a PDF can show.
    """
    paper, limit = subject.manuscript, subject.settings.page_limit
    if limit is None:
        raise CannotRunError("referee.yaml sets no page_limit")
    source = paper.sources.get(paper.main)
    pages = len(source.page_starts) if source and source.page_starts else subject.pages
    if pages is None:
        raise CannotRunError("the page count is unknown; check the PDF, or use gate --compile")
    what = "The paper"
    if pages > limit and subject.settings.page_limit_counts == "main":
        what, pages = "The main text", _main_pages(paper)
    if pages > limit:
        summary = f"{what} has {pages} pages, and the limit is {limit}."
        advice = "Shorten it. If references and appendices are free, set page_limit_counts: main."
        yield Hit(paper.main, summary, advice if what == "The paper" else "Shorten it.")


def _main_pages(paper: Manuscript) -> int:
    ends = [section.start for section in paper.sections if section.appendix]
    for block in paper.blocks_of(BlockKind.BIBLIOGRAPHY):
        # The paragraph before the list is its heading.
        ends.append(paper.text.rfind("\n\n", 0, max(block.start - 2, 0)))
    last = len(paper.text[: min(ends)].rstrip()) - 1 if ends else -1
    page = paper.locate(last, last + 1).page if last >= 0 else None
    if page is None:
        raise CannotRunError("the page on which the main text ends is unknown; check the PDF")
    return page


@rule(
    Group.SUBMISSION,
    Severity.MINOR,
    default=False,
    formats=LATEX,
    grouped="{count} commands override the venue's layout: {items}.",
    setting="page_limit",
)
def layout_hack(subject: Subject) -> Iterator[Hit]:
    """Negative space, or a change to the margins or the line spacing.

    Venues with a page limit often reject a paper unread for these.
    """
    for name, text in _live_source(subject.manuscript):
        for match in re.finditer(_LAYOUT_HACKS, text):
            command = shortened(match[0], 40)
            yield Hit(
                SourceSpan(name, *match.span()),
                f"{command} overrides the venue's layout.",
                "Remove it, unless the venue's own template has it.",
                item=command,
            )


@rule(
    Group.SUBMISSION,
    Severity.MINOR,
    default=False,
    formats=MARKUP,
    grouped="{count} comments or unused passages would be public: {items}.",
    setting="arxiv",
)
def private_comment(subject: Subject) -> Iterator[Hit]:
    """A comment that reads as a private remark, or text that was cut but is still in the source.

    arXiv publishes the source, comments included. Short technical comments are left alone.
    """
    for aside in subject.manuscript.asides:
        if aside.kind not in (AsideKind.COMMENT, AsideKind.UNUSED):
            continue
        text = subject.written(aside.source)
        words = len(re.findall(r"(?<![\\\w{])[^\W\d_]{2,}\s", text))
        if "referee:" not in text and (words >= _PROSE_WORDS or re.search(_PRIVATE, text)):
            opening = f"“{shortened(text.lstrip('%<!- '), 40)}”"
            summary = f"This would be public in the source: {opening}."
            yield Hit(
                aside.source, summary, "Delete it from the copy that you upload.", item=opening
            )
