"""Which file is the full text of which cited work, as proposed and as the author confirms."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from referee.assessments.definitions import unknown
from referee.errors import RefereeError
from referee.ledger.attachments import keep_source
from referee.ledger.books import open_books
from referee.ledger.workspace import Workspace
from referee.manuscript.cited_sources import Proposal, propose_sources, read_source
from referee.manuscript.model import Manuscript


def split_arguments(
    arguments: Sequence[str], manuscript: Manuscript
) -> tuple[Path | None, dict[str, Path]]:
    """The folder, and the file for each KEY=FILE, which may be named from within the folder."""
    if not manuscript.bibliography.entries:
        raise RefereeError(f"found no cited bibliography entries in {manuscript.main}")
    folders = [given for given in arguments if "=" not in given or Path(given).is_dir()]
    if len(folders) > 1:
        raise RefereeError(f"give one folder, and then only KEY=FILE; {folders[1]} is neither")
    folder = Path(folders[0]) if folders else None
    stated: dict[str, Path] = {}
    for given in arguments:
        if given not in folders:
            written, _, name = given.partition("=")
            key, path = _cited_key(written, manuscript), Path(name.strip()).expanduser()
            path = folder / path if folder and (folder / path).is_file() else path
            if not path.is_file():
                raise RefereeError(f"{given}: there is no such file")
            if stated.setdefault(key, path) != path:
                raise RefereeError(f"{key} is given two files")
    return folder, stated


def match_sources(
    manuscript: Manuscript, folder: Path, stated: Mapping[str, Path]
) -> list[Proposal]:
    """Proposals for the files and keys about which the author has said nothing."""
    taken = {path.resolve() for path in stated.values()}
    return [
        proposal
        for proposal in propose_sources(manuscript, folder)
        if proposal.key not in stated and (folder / proposal.file).resolve() not in taken
    ]


def confirm_sources(workspace: Workspace, files: Mapping[str, Path]) -> None:
    """Keep all of them, or none if one cannot be read."""
    texts = {key: read_source(path) for key, path in files.items()}
    if texts:
        with open_books(workspace) as books:
            for key, text in texts.items():
                keep_source(books, key, files[key].name, text)


def _cited_key(written: str, manuscript: Manuscript) -> str:
    key, entries = written.strip(" []@"), manuscript.bibliography.entries
    alike = [known for known in entries if known.lower() == key.lower()]
    if key not in entries and len(alike) != 1:
        raise unknown("cited reference", key, entries, "sources PAPER")
    return key if key in entries else alike[0]
