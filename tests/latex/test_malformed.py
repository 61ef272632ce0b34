"""Broken LaTeX is read as far as it can be, or refused in one line."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.errors import RefereeError
from referee.manuscript.latex.meanings import COMMANDS, ENVIRONMENTS

PUNCTUATION = ["{", "}", "[", "]", "$", "$$", "&", "\\\\", "%", "\n", "\n\n", "#1", "*", "=", " "]
FRAGMENTS = st.one_of(
    st.sampled_from([*PUNCTUATION, "a", "{a}", "{1}", "{white}", "2", "\\a", "é", "\\"]),
    st.sampled_from(sorted(f"\\{name}" for name in COMMANDS)),
    st.sampled_from(sorted(f"\\{e}{{{name}}}" for name in ENVIRONMENTS for e in ("begin", "end"))),
)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("$x + y\n\nLater", "$ is never closed"),
        (r"\emph{a Later", "{ is never closed"),
        (r"a} Later", "a } has no opening brace"),
        (r"\begin{itemize}\item Later", "\\begin{itemize} is never closed"),
        (r"\end{table} Later", "\\end{table} has no \\begin"),
        (r"\iffalse Later", "a conditional has no \\fi"),
        (r"\def\a{\a}\a Later", "\\a expands without end, so it is left out"),
        (r"\def\a#1{\a{#1#1}}\a{x} Later", "\\a expands without end, so it is left out"),
        (r"\mystery{Later}", "\\mystery is not known; its arguments are kept as text"),
    ],
)
def test_a_fault_is_noticed_and_the_rest_is_read(read, body, message):
    manuscript = read(body)
    assert "Later" in manuscript.text
    assert [notice.message for notice in manuscript.notices] == [message]


@pytest.mark.parametrize(
    "body",
    [
        "{" * 1000,
        "\\emph{" * 500 + "}" * 500,
        "\\def\\a{\\emph{\\a}}\\a",
        "\\def\\a{\\ifnum\\a}\\a",
        "\\expandafter" * 1000,
        "\\emph[{" * 20_000,
    ],
    ids=lambda body: body[:20],
)
def test_input_past_a_limit_is_refused(read, body):
    with pytest.raises(RefereeError, match=r"main\.tex"):
        read(body)


@settings(max_examples=300)
@given(st.lists(FRAGMENTS, max_size=25))
def test_any_soup_gives_a_consistent_manuscript(read, fragments):
    try:
        manuscript = read("Start " + "".join(fragments))
    except RefereeError:
        return
    length = len(manuscript.text)
    assert manuscript.source_map.length == length
    for _, _, source in manuscript.source_map.runs():
        assert 0 <= source.start <= source.end <= len(manuscript.sources[source.file].text)
    cells = [cell for table in manuscript.tables for row in table.rows for cell in row]
    mentions = [*manuscript.references, *manuscript.citations]
    for span in (*manuscript.blocks, *manuscript.sections, *manuscript.maths, *mentions, *cells):
        assert 0 <= span.start <= span.end <= length
    for part in (*manuscript.notices, *manuscript.asides, *manuscript.commands, *mentions):
        manuscript.locate_source(part.source)
