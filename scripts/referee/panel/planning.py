"""Decides who reads what."""

from collections.abc import Mapping
from functools import cached_property

from referee.findings import Finding
from referee.manuscript.model import Manuscript
from referee.panel.changes import body_of, changes_since, dependents, earlier_wording, fingerprints
from referee.panel.inventory import Inventory
from referee.panel.pages import paged
from referee.panel.segments import GAP, Segment, context_for, excerpt, segments_of
from referee.panel.settings import Settings
from referee.panel.state import Filing, Mandate, Review, Volume
from referee.panel.tasks import Progress, Role, Task, tokens_in

# About 100,000 tokens, which leaves a model room to think.
PAGES_PER_VOLUME = 14
# Past this share of the paper, reading all of it again costs little more and sees more.
_MOST_FOR_A_PARTIAL_READING = 0.6


class Plan:
    """Collects a review's mandates and the documents that they read."""

    def __init__(self, manuscript: Manuscript) -> None:
        self.manuscript = manuscript
        self.documents: dict[str, str] = {}
        self.mandates: list[Mandate] = []
        self.limits: list[str] = []  # what this plan cannot see, for the author to know
        self.remit = ""  # tells skeptics and triage what a narrow assessment was asked to find
        self.changed_passages = 0
        self.established: list[Finding] = []  # by code, so they go before no judge
        self.rules_run: set[str] = set()  # to their end, so what they did not raise is fixed
        self.notes: dict[str, Filing] = {}  # what code confirmed or left out, by assessment

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory(self.manuscript)

    @cached_property
    def volumes(self) -> list[Volume]:
        pages = self.add_document("paper", self.manuscript.text)
        volumes, start = [], 0
        for first in range(0, len(pages), PAGES_PER_VOLUME):
            volumes.append(Volume(start, pages[first : first + PAGES_PER_VOLUME]))
            start += sum(len(self.documents[name]) for name in volumes[-1].pages)
        if len(volumes) > 1:
            self.limits.append(
                f"The paper was read in {len(volumes)} volumes, each without the others."
            )
        return volumes

    def add_document(self, stem: str, text: str) -> list[str]:
        pages = paged(stem, text)
        self.documents |= pages
        return list(pages)

    def read_whole(self, name: str, instructions: str) -> None:
        for number, volume in enumerate(self.volumes, 1):
            suffix = f"-volume-{number}" if len(self.volumes) > 1 else ""
            self.mandates.append(Mandate(name + suffix, instructions, volume.pages))

    def read_closely(self, name: str, instructions: str, segments: list[Segment]) -> None:
        """One reader for each segment, with the context that it needs."""
        for number, segment in enumerate(segments, 1):
            context = context_for(self.manuscript, self.inventory, [segment.span])
            reads = self.add_document(f"{name}-{number}-context", context) if context else []
            part = excerpt(self.manuscript, [segment.span])
            reads += self.add_document(f"{name}-{number}-your-part", part)
            self.mandates.append(Mandate(f"{name}-{number}", instructions, reads))

    def seat_panel(self, settings: Settings, lenses: Mapping[str, str], close_reader: str) -> None:
        for name, instructions in lenses.items():
            self.read_whole(name, instructions)
        if settings.close_readers:
            self.read_closely("close-reader", close_reader, segments_of(self.manuscript))

    def read_changes(self, old: Manuscript, instructions: str) -> bool:
        """Plan to read only what differs from an earlier version, and what rests on that.

        Returns False, and plans nothing, if that would not pay.
        """
        manuscript = self.manuscript
        old_text = body_of(old)
        changes = changes_since(fingerprints(old_text), body_of(manuscript))
        changed = sum(change.span[1] - change.span[0] for change in changes)
        if not 0 < changed <= _MOST_FOR_A_PARTIAL_READING * len(manuscript.text):
            return False
        earlier = earlier_wording(old_text, changes)
        spans = [change.span for change in changes]
        around = spans + dependents(manuscript, self.inventory, changes, earlier)
        context = context_for(manuscript, self.inventory, sorted(around))
        text = GAP.join(filter(None, (context, excerpt(manuscript, around))))
        if len(paged("", text)) > PAGES_PER_VOLUME:
            return False
        self.volumes = [Volume(0, self.add_document("paper-excerpts", text))]
        listing = "\n\n".join(
            f"Change {number}, in {manuscript.place(span[0]) or 'the opening'}\n\n"
            f"Before:\n{was or '(nothing)'}\n\nNow:\n{manuscript.text[slice(*span)]}"
            for number, (span, was) in enumerate(zip(spans, earlier, strict=True), 1)
        )
        reads = self.volumes[0].pages + self.add_document("changes", listing)
        self.mandates.append(Mandate("revision", instructions, reads, once=True))
        self.changed_passages = len(changes)
        return True

    def review(self, settings: Settings) -> Review:
        volumes = self.volumes
        sizes = {name: tokens_in(text) for name, text in self.documents.items()}
        # Notes stand as the filings of finished tasks, which is where a result looks for them.
        noted = [
            Task(id=f"notes-{name}", role=Role.REVIEWER, part=name, progress=Progress.DONE)
            for name in self.notes
        ]
        return Review(
            settings=settings,
            mandates=self.mandates,
            volumes=volumes,
            document_tokens=sizes,
            remit=self.remit,
            tasks=noted,
            filings={task.id: self.notes[task.part] for task in noted},
        )
