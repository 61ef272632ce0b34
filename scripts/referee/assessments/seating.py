"""Gives an assessment its readers, and notes what they will not be able to check."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from referee.assessments.citations import seat_citation_readers
from referee.assessments.proofs import seat_proof_readers
from referee.assessments.references import look_up, reference_list
from referee.assessments.registry import PREFIX, Assessment, Need, Scope
from referee.ledger.books import Books
from referee.ledger.briefs import reference
from referee.manuscript.files import Format
from referee.manuscript.model import Block, BlockKind, Graphic, Manuscript
from referee.panel.planning import Plan
from referee.panel.segments import segments_of
from referee.panel.settings import Tier
from referee.panel.state import Filing, Mandate
from referee.reports.text import one_line

# Given what would be sent and to whom, says whether the author agrees.
Consent = Callable[[str], bool]

MAX_IMAGES = 40  # for one reader
_VIEWABLE = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf")
_FIGURE_END = re.compile(r"\\end\s*\{\w*figure\*?\}")
_TEXT_ONLY = (Tier.HEADLESS, Tier.MCP)
_NO_EDITS = "This assessment proposes no edits: leave `edit` out."


class Seating:
    def __init__(self, books: Books, plan: Plan, tier: Tier | None, consent: Consent) -> None:
        self._books, self._plan, self._tier = books, plan, tier
        self._consent: Consent = consent if tier else lambda _: False

    def seat(self, assessment: Assessment, extras: list[str], *, once: bool) -> None:
        plan, name, notes = self._plan, PREFIX + assessment.name, Filing()
        first = len(plan.mandates)
        reads, web = [], False
        if assessment.scope == Scope.REFERENCES:
            consent = self._consent if Need.WEB in assessment.needs else lambda _: False
            listing = reference_list(plan.manuscript, look_up(plan, notes, consent))
            reads = plan.add_document("bibliography", listing) if listing else []
        elif Need.WEB in assessment.needs:
            web = self._may_search(assessment, notes)
        for number in range(1, assessment.passes + 1):
            reader, parts = name, [mandate_text(assessment), *extras]
            if assessment.passes > 1:
                reader = f"{name}-pass-{number}"
                parts.append(f"You are reader {number} of {assessment.passes}.")
            self._seat_readers(assessment.scope, reader, "\n\n".join(parts), notes)
        for mandate in plan.mandates[first:]:
            mandate.reads = [*mandate.reads, *reads]
            mandate.once = mandate.once or once
            mandate.web, mandate.edits = web, assessment.edits
        if Need.IMAGES in assessment.needs:
            self._show_pictures(plan.mandates[first:], notes)
        notes.not_checked = list(dict.fromkeys(notes.not_checked))
        if notes.confirmed or notes.not_checked:
            plan.notes[name] = notes

    def _seat_readers(self, scope: Scope, name: str, instructions: str, notes: Filing) -> None:
        plan = self._plan
        match scope:
            case Scope.PARTS:
                plan.read_closely(name, instructions, segments_of(plan.manuscript))
            case Scope.PROOFS:
                seat_proof_readers(plan, name, instructions, notes)
            case Scope.CITATIONS:
                seat_citation_readers(self._books, plan, name, instructions, notes)
            case _:
                plan.read_whole(name, instructions)

    def _may_search(self, assessment: Assessment, notes: Filing) -> bool:
        agreed = self._consent(
            f"The assessment {assessment.name} would search the web, with queries that may "
            "reveal the paper's topic."
        )
        if not agreed:
            notes.not_checked.append("The web was not searched: that needs --online.")
        elif self._tier == Tier.HEADLESS:
            notes.not_checked.append(
                "As headless hosts, claude and codex have no tools, so they cannot search the web."
            )
        return agreed

    def _show_pictures(self, mandates: list[Mandate], notes: Filing) -> None:
        manuscript = self._plan.manuscript
        figures = _whole_figures(manuscript)
        if self._tier in _TEXT_ONLY:
            if figures or manuscript.graphics:
                notes.not_checked.append(
                    "The pictures were not seen, since this host is given only text."
                )
            return
        if manuscript.format == Format.PDF:
            for mandate in mandates:
                mandate.images = [manuscript.main]
            return
        viewable = [g for g in manuscript.graphics if _is_viewable(g)]
        places = {g.source: _place_of(g, figures, manuscript) for g in manuscript.graphics}
        shown: list[Graphic] = []
        for mandate in mandates:
            start, end = self._extent(mandate)
            graphics = [graphic for graphic in viewable if start <= graphic.at < end][:MAX_IMAGES]
            mandate.images = list(dict.fromkeys(g.file for g in graphics if g.file))
            if graphics:
                lines = (one_line(f"- {places[g.source]}: {g.file}") for g in graphics)
                mandate.instructions += "\n\nWhere each picture stands:\n\n" + "\n".join(lines)
            shown += graphics
        seen = {places[graphic.source] for graphic in shown}
        unseen = [figure.name for figure in figures if figure.name not in seen]
        unseen += [places[g.source] for g in manuscript.graphics if g not in shown]
        if unseen:
            notes.not_checked.append(
                f"Pictures went unseen in {one_line(', '.join(dict.fromkeys(unseen)), 300)}: only "
                f"PNG, JPEG, GIF, WebP and PDF files on disk are shown, up to {MAX_IMAGES}."
            )

    def _extent(self, mandate: Mandate) -> tuple[int, int]:
        """The volume that a reader holds, or else the whole paper."""
        volumes, end = self._plan.volumes, len(self._plan.manuscript.text) + 1
        ends = [*(volume.start for volume in volumes[1:]), end]
        held = (n for n, volume in enumerate(volumes) if volume.pages[0] in mandate.reads)
        return next(((volumes[number].start, ends[number]) for number in held), (0, end))


def mandate_text(assessment: Assessment) -> str:
    parts = [f"## Your mandate: {assessment.title}", reference("assessment")]
    parts.append(f"\n{assessment.instructions}".replace("\n## ", "\n### ").strip())
    return "\n\n".join([*parts, *[_NO_EDITS] * (not assessment.edits)])


def _whole_figures(manuscript: Manuscript) -> list[Block]:
    """Without their subfigures."""
    figures: list[Block] = []
    for figure in manuscript.blocks_of(BlockKind.FIGURE):
        if figure.name and (not figures or figure.start >= figures[-1].end):
            figures.append(figure)
    return figures


def _place_of(graphic: Graphic, figures: list[Block], manuscript: Manuscript) -> str:
    """A picture has no text, so one between two captions could belong to either."""
    text, at = manuscript.text, graphic.at
    for figure in figures:
        if figure.start <= at < figure.end:
            return figure.name
        if at == figure.end and manuscript.format == Format.LATEX:
            last = manuscript.source_span(at - 1, at)
            between = manuscript.sources[last.file].text[last.end : graphic.source.start]
            if last.file == graphic.source.file and not _FIGURE_END.search(between):
                return figure.name
        if at < figure.start:
            return manuscript.place(at) if text[at : figure.start].strip() else figure.name
    return manuscript.place(at)


def _is_viewable(graphic: Graphic) -> bool:
    return PurePosixPath(graphic.file or "").suffix.lower() in _VIEWABLE
