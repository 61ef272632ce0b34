"""Domain packs: what goes wrong in one field's proofs, and what only a person can check."""

import re
from collections.abc import Iterator
from pathlib import Path

import msgspec
import yaml
from msgspec import Struct

from referee.assessments.definitions import parse, slug, unknown, validated
from referee.bundle import TEMPLATES
from referee.errors import RefereeError
from referee.findings import Finding, Severity
from referee.ledger.attachments import keep_pack, packs_folder
from referee.ledger.workspace import Workspace
from referee.manuscript.cited_sources.sentences import sentences
from referee.manuscript.files import read_text
from referee.manuscript.model import Manuscript, Span
from referee.manuscript.quotes import too_short
from referee.panel.inventory import Inventory
from referee.panel.issue import MANUAL_CHECK
from referee.reports.text import one_line

GENERAL = "general"
OURS = TEMPLATES / "packs"
FEWEST_SIGNS = 3
_MOST_SCAFFOLDED = 12  # checks of each kind that name the paper's own statements
_LONGEST_QUOTE = 300


class ManualCheck(Struct, omit_defaults=True):
    question: str
    when: list[str] = []  # it is raised only if the paper has one of these terms


class Pack(Struct, kw_only=True, omit_defaults=True):
    name: str
    description: str
    signs: list[str] = []  # terms that show a paper to be in this field
    checks: list[str]
    traps: list[str] = []  # what looks wrong and is right
    manual_checks: list[ManualCheck] = []


def parse_pack(text: str, origin: str) -> Pack:
    return validated(parse(text, origin), "pack", Pack, origin)


def all_packs(workspace: Workspace | None = None) -> list[Pack]:
    return [parse_pack(read_text(path), str(path)) for path in _paths(workspace).values()]


def find_pack(name: str, workspace: Workspace | None = None) -> Pack:
    paths = _paths(workspace)
    path = paths.get(slug(name), Path(name))
    if not path.is_file():
        raise unknown("pack or file", name, paths, "packs list")
    return parse_pack(read_text(path), str(path))


def create_pack(workspace: Workspace, file: Path) -> Pack:
    pack = parse_pack(read_text(file), str(file))
    if pack.name in _paths(None):
        raise RefereeError(f"{file}: {pack.name} is the name of one of our packs; choose another")
    keep_pack(workspace, pack.name, pack_yaml(pack))
    return pack


def pack_yaml(pack: Pack) -> str:
    return yaml.safe_dump(msgspec.to_builtins(pack), sort_keys=False, allow_unicode=True, width=100)


def pack_prompt(pack: Pack) -> str:
    parts = [
        f"### Checklist: {pack.name}",
        "Use what applies to your material.",
        _list(pack.checks),
    ]
    if pack.traps:
        parts += ["These look wrong and are right:", _list(pack.traps)]
    return "\n\n".join(parts)


def manual_checks(pack: Pack, manuscript: Manuscript) -> Iterator[Finding]:
    """Each at the first sentence that calls for it."""
    spans = [s for s in sentences(manuscript) if not too_short(manuscript.text[s.start : s.end])]
    prose = [s for s in spans if not manuscript.text.startswith("#", s.start)]
    for check in pack.manual_checks:
        terms = _any_of(check.when)
        calling = (s for s in (*prose, *spans) if terms.search(manuscript.text, s.start, s.end))
        if span := next(calling, None):
            yield _manual_check(pack, check, manuscript, span)


def likely_pack(manuscript: Manuscript) -> Pack | None:
    """Ours for the field whose terms the paper uses most, if it uses several."""

    def signs(pack: Pack) -> int:
        found = _any_of(pack.signs).findall(manuscript.text) if pack.signs else []
        return len({slug(term) for term in found})

    best = max(all_packs(), key=signs)
    return best if signs(best) >= FEWEST_SIGNS else None


def scaffold(manuscript: Manuscript) -> Pack:
    """A draft for this paper: its field's pack, and checks that name its own statements."""
    base, inventory = likely_pack(manuscript) or find_pack(GENERAL), Inventory(manuscript)
    statements = inventory.statements
    assumptions = [s.name for s in statements if s.kind == "assumption"][:_MOST_SCAFFOLDED]
    results = [s for s in statements if s.kind == "result"]
    weight = {s.name: len(inventory.falls_with(s.span[0])) for s in results}
    bearing = sorted((name for name in weight if weight[name] > 1), key=lambda n: -weight[n])
    unproved = [s.name for s in results if not s.proofs][:_MOST_SCAFFOLDED]
    checks = [f"{name} holds wherever a result that needs it is applied." for name in assumptions]
    checks += [
        f"Each use of {name} meets its hypotheses; other results rest on it."
        for name in bearing[:_MOST_SCAFFOLDED]
    ]
    by_hand = [
        ManualCheck(f"{name} has no proof here. Does its source state it in this form?", [name])
        for name in unproved
    ]
    return Pack(
        name="this-paper",
        description=f"For “{one_line(manuscript.title or manuscript.main, 80)}”, from {base.name}.",
        checks=checks + base.checks,
        traps=base.traps,
        manual_checks=by_hand + base.manual_checks,
    )


def _paths(workspace: Workspace | None) -> dict[str, Path]:
    homes = [packs_folder(workspace), OURS] if workspace else [OURS]
    return {path.stem: path for home in homes for path in sorted(home.glob("*.yaml"))}


def _list(lines: list[str]) -> str:
    return "\n".join(f"- {one_line(line)}" for line in lines)


def _any_of(terms: list[str]) -> re.Pattern[str]:
    """Whole words in any case, with any space or dash between them. No terms match anywhere."""
    spelled = (r"[\s–-]{1,3}".join(map(re.escape, re.split(r"[\s–-]+", term))) for term in terms)
    return re.compile(rf"(?<!\w)({'|'.join(spelled)})s?(?!\w|\.\d)" if terms else "", re.IGNORECASE)


def _manual_check(pack: Pack, check: ManualCheck, manuscript: Manuscript, span: Span) -> Finding:
    end = span.end
    if end - span.start > _LONGEST_QUOTE:
        end = max(manuscript.text.rfind(" ", span.start, span.start + _LONGEST_QUOTE), 0) or end
    location = manuscript.locate(span.start, end)
    return Finding(
        severity=Severity.MINOR,
        section=location.place,
        summary=one_line(check.question),
        evidence_quote=manuscript.text[span.start : end],
        close_criterion="A person has checked this, and recorded the answer.",
        raised_by=[f"pack-{pack.name}"],
        category=MANUAL_CHECK,
        rule="manual_check",
        location=location,
        span=(span.start, end),
    )
