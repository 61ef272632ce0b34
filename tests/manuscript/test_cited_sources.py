import pytest

from referee.errors import RefereeError
from referee.manuscript.cited_sources import claims_with_passages, propose_sources, read_source
from tests.support import latex, write_files

BIB = """
@article{tides, title = {Tidal mixing in shallow estuaries}, author = {M{\\"u}ller, J.},
  year = 2019, doi = {10.5555/jpo-19-0101}}
@article{sand, title = {Sand transport under breaking waves}, author = {Marsh, A.},
  year = 2011, journal = {arXiv:1101.00001}}
@book{salt, title = {Salt}, author = {Fenn, B.}, year = 2012}
"""
FILLER = "\n\n".join(f"Station {n} was sampled weekly, and the boat returned." for n in range(99))
FACT = "Strong winds doubled the rate of vertical mixing, to 12.5 units."


@pytest.fixture
def paper(tmp_path):
    def read(body=r"Known \cite{tides,sand,salt}."):
        files = {"main.tex": latex(body + "\n\n\\bibliography{refs}"), "refs.bib": BIB}
        return read_source(write_files(tmp_path / "paper", files))

    return read


@pytest.fixture
def source(tmp_path):
    def read(text, name="source.md"):
        return read_source(write_files(tmp_path, {name: text}) / name)

    return read


@pytest.mark.parametrize(
    ("name", "text", "key", "reason"),
    [
        ("a.txt", "Some header\nhttps://doi.org/10.5555/JPO-19-0101\n\nText.", "tides", "DOI"),
        ("jpo-19-0101.txt", "Text.", "tides", "named after the DOI"),
        ("1101.00001v2.txt", "Text.", "sand", "arXiv id"),
        ("deep/b.md", "# Sand Transport Under Breaking Waves\n\nText.", "sand", "title"),
        ("c.tex", latex(r"\maketitle By B. Fenn.", r"\title{Salt}"), "salt", "title"),
        ("Muller et al. - 2019.txt", "Text.", "tides", "first author and the year"),
        ("SALT.txt", "Text.", "salt", "key"),
        ("d.txt", "doi:10.5555/jpo-19-01012", None, "no cited"),
        ("e.md", "# Salt marshes\n\nFenn says so.", None, "no cited"),
        (
            "f.md",
            "# Mud\n\nText.\n\n## References\n\n"
            "Tidal mixing in shallow estuaries. 10.5555/jpo-19-0101",
            None,
            "no cited",
        ),
    ],
)
def test_proposes_with_a_reason(paper, tmp_path, name, text, key, reason):
    (proposal,) = propose_sources(paper(), write_files(tmp_path / "sources", {name: text}))
    assert (proposal.file, proposal.key) == (name, key)
    assert reason in proposal.reason


def test_lists_unreadable_files_and_second_copies(paper, tmp_path):
    files = {
        "broken.pdf": b"%PDF-1.7 nothing",
        "old.doc": b"x",
        "marsh2011.txt": "Text.",
        "z.md": "# Sand transport under breaking waves\n\nText.",
        ".DS_Store": b"\0",
    }
    folder = write_files(tmp_path / "sources", files)
    (folder / "tides.tex").symlink_to(tmp_path / "paper/main.tex")
    assert {one.file: one.status for one in propose_sources(paper(), folder)} == {
        "broken.pdf": "unreadable",
        "old.doc": "unreadable",
        "tides.tex": "unreadable",
        "marsh2011.txt": "unmatched",
        "z.md": "matched",
    }


def test_a_missing_folder_is_an_error(paper, tmp_path):
    with pytest.raises(RefereeError, match="not a folder"):
        propose_sources(paper(), tmp_path / "absent")


def test_retrieves_passages_and_marks_what_has_no_source(paper, source):
    manuscript = paper(r"Seas move. Wind doubles vertical mixing \cite{tides,sand}. We agree.")
    full_text = source(f"{FILLER}\n\n{FACT}\n\n{FILLER}\n\n# References\n\nWind doubles mixing.")
    (claim,) = claims_with_passages(manuscript, {"tides": full_text})
    assert claim.text == "Wind doubles vertical mixing [tides, sand]."
    assert manuscript.text[slice(*claim.span)] == claim.text
    tides, sand = claim.evidence
    assert (sand.key, sand.unverifiable, sand.passages) == ("sand", True, [])
    assert not tides.unverifiable and FACT in tides.passages[0].text
    for passage in tides.passages:
        assert full_text.text[slice(*passage.span)] == passage.text
        assert "Wind doubles mixing" not in passage.text


@pytest.mark.parametrize(
    "sentence",
    [
        r"As J. Marsh et al. \cite[Thm. 2. See p. 4]{sand} show in Fig. 3, $x = 1. Y$ holds.",
        r"Winds mix water.\cite{tides}",
        r"\citet{tides} found it, e.g. At sea.",
    ],
)
def test_a_claim_is_one_whole_sentence(paper, sentence):
    manuscript = paper(f"Before it. {sentence} After it.")
    (claim,) = claims_with_passages(manuscript, {})
    assert manuscript.text.strip().startswith(f"Before it. {claim.text} After it.")


def test_a_bare_pointer_is_searched_with_the_sentence_before(paper, source):
    manuscript = paper(r'Winds double "vertical" mixing (NEAR* the coast). See \cite{tides}.')
    (claim,) = claims_with_passages(manuscript, {"tides": source(f"{FILLER}\n\n{FACT}")})
    assert FACT in claim.evidence[0].passages[0].text


def test_finds_printed_citations(source):
    manuscript = source(
        "# Seas\n\nTides mix [1–2]. Values lie in [0, 1]. Marsh et al. (2011) moved sand.\n\n"
        "## References\n\n[1] J. Müller. Tidal mixing. 2019.\n\n"
        "[2] A. Marsh, B. Fenn. Sand. 2011.\n"
    )
    assert [(claim.text, claim.keys) for claim in claims_with_passages(manuscript, {})] == [
        ("Tides mix [1–2].", ["1", "2"]),
        ("Marsh et al. (2011) moved sand.", ["2"]),
    ]
