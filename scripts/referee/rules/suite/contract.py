"""`template.json`, the venue's contract with a workdir."""

from typing import Any, Literal

import msgspec
from msgspec import Struct, field

from referee.errors import RefereeError
from referee.manuscript.files import Files
from referee.rules.numbers.facts import read_json
from referee.schemas import load_schema, violation

TEMPLATE = "template.json"
BLUEPRINT = "blueprint.json"

Band = tuple[int, int]


class Recipe(Struct):
    contrib_items: int = 0
    subsections: int = 0
    theme_subsections: int = 0
    result_tables: list[str] = []
    display_math: bool = True
    require_notation_table: bool = False
    paragraphs: Any = None
    lists: bool = True


class SectionTerms(Struct):
    id: str
    words: Band | None = None
    recipe: Recipe = field(default_factory=Recipe)


class AbstractTerms(Struct):
    words: Band = (120, 180)
    single_paragraph: bool = True


class FigureTerms(Struct):
    min: int = 0


class CitationTerms(Struct):
    floor: int = 40
    per_section_coverage: dict[str, Band] = {}


class Contract(Struct):
    name: str = "unnamed"
    display_name: str = ""
    reviewer_profile: str = ""
    results_mode: Literal["proposal", "data_aware"] = "proposal"
    sections: list[SectionTerms] = []
    abstract: AbstractTerms | None = None
    figures: FigureTerms = field(default_factory=FigureTerms)
    citations: CitationTerms = field(default_factory=CitationTerms)

    @property
    def venue(self) -> str:
        """What reviewers are told about the venue."""
        return ". ".join(filter(None, (self.display_name or self.name, self.reviewer_profile)))


def load_contract(files: Files) -> Contract:
    written = read_json(files, TEMPLATE)
    if problem := violation(written, load_schema("template")):
        raise RefereeError(f"{TEMPLATE}: {problem}")
    contract = msgspec.convert(_without_nulls(written), Contract, strict=False)
    bands = [(terms.id, terms.words) for terms in contract.sections]
    bands += contract.citations.per_section_coverage.items()
    bands.append(("abstract", contract.abstract.words if contract.abstract else None))
    for name, band in bands:
        if band and band[0] > band[1]:
            raise RefereeError(f"{TEMPLATE}: the band of {name}, {list(band)}, runs backwards")
    return contract


def _without_nulls(value: object, depth: int = 5) -> object:
    """Null means absent, as far down as the contract's own keys go."""
    if depth and isinstance(value, dict):
        return {k: _without_nulls(v, depth - 1) for k, v in value.items() if v is not None}
    if depth and isinstance(value, list):
        return [_without_nulls(item, depth - 1) for item in value]
    return value


def word_bands(files: Files, contract: Contract) -> dict[str, Band]:
    """Each section's band: the template's, else the blueprint's."""
    bands: dict[str, Band] = {}
    blueprint = read_json(files, BLUEPRINT) if files.exists(BLUEPRINT) else {}
    sections = blueprint.get("sections") or {} if isinstance(blueprint, dict) else None
    if not isinstance(sections, dict):
        raise RefereeError(f"{BLUEPRINT}: `sections` must be an object with a key for each section")
    for name, plan in sections.items():
        match plan:
            case {"target_words": [int(low), int(high)]}:
                bands[name] = low, high
    return bands | {terms.id: terms.words for terms in contract.sections if terms.words}
