"""What a profile, some assessments and some packs add to a run."""

from collections.abc import Sequence

from msgspec import Struct, structs

from referee.assessments.packs import GENERAL, find_pack, manual_checks, pack_prompt
from referee.assessments.profiles import find_profile
from referee.assessments.registry import find_assessments, short_name
from referee.assessments.seating import Consent, Seating
from referee.errors import RefereeError
from referee.ledger.books import Books
from referee.ledger.briefs import reference
from referee.ledger.starting import Wishes
from referee.manuscript.files import Files
from referee.panel.planning import Plan
from referee.panel.settings import Adjudication, Tier
from referee.reports.text import one_line

MATHEMATICS = "mathematics"  # the group whose readers get the packs
_PANEL_MATHEMATICIANS = ("theory", "close-reader")


class Programme(Struct, frozen=True, kw_only=True):
    """The one kind of `ledger.starting.Agenda`."""

    panel: bool
    names: list[str]
    packs: list[str]
    checks: list[str]
    consent: Consent

    @property
    def reads_everything(self) -> bool:
        return bool(self.names or self.packs)

    def defaults(self, books: Books, wishes: Wishes) -> Wishes:
        if not (self.panel or wishes.preset or wishes.max_rounds):
            wishes = structs.replace(wishes, max_rounds=1)
        if any(one.passes > 1 for one in find_assessments(self.names, books.paper)):
            wishes = structs.replace(wishes, adjudication=wishes.adjudication or Adjudication.ALL)
        return wishes

    def seat(self, books: Books, plan: Plan, tier: Tier | None) -> None:
        assessments = find_assessments(self.names, books.paper)
        packs = [find_pack(name, books.workspace) for name in self.packs]
        for mandate in plan.mandates:
            if mandate.name.startswith(_PANEL_MATHEMATICIANS):
                mandate.instructions = "\n\n".join([mandate.instructions, *map(pack_prompt, packs)])
        checklists = {pack.name: pack_prompt(pack) for pack in (find_pack(GENERAL), *packs)}
        seating = Seating(books, plan, tier, self.consent)
        for assessment in assessments:
            extras = list(checklists.values()) if assessment.group == MATHEMATICS else []
            seating.seat(assessment, extras, once=self.panel)
        if assessments:
            kinds = (f"- **{one.title}.** {one_line(one.reports)}" for one in assessments)
            plan.remit = "\n\n".join([reference("assessment-remit"), "\n".join(kinds)])
        plan.established += (found for p in packs for found in manual_checks(p, plan.manuscript))
        if self.checks:
            _run_further_rules(books, plan, self.checks)


def with_agenda(
    wishes: Wishes,
    profile_name: str | None,
    names: Sequence[str],
    packs: Sequence[str],
    consent: Consent,
) -> Wishes:
    """Named assessments run in the panel's place, unless a profile seats it."""
    profile = find_profile(profile_name) if profile_name is not None else None
    named = [short_name(name) for given in names for name in given.split(",") if name.strip()]
    if names and not named:
        raise RefereeError("name an assessment; `referee assess --list` lists them")
    programme = Programme(
        panel=profile.panel is not None if profile else not named,
        names=sorted({*named, *(profile.assessments if profile else ())}),
        packs=list(dict.fromkeys(packs)),
        checks=profile.checks if profile else [],
        consent=consent,
    )
    preset = wishes.preset or (profile.panel if profile else None)
    return structs.replace(wishes, preset=preset, agenda=programme)


def _run_further_rules(books: Books, plan: Plan, checks: list[str]) -> None:
    """The gate runs the paper's usual rules itself, so only what the others find is filed."""
    from referee.rules.check import Selection, check_paper
    from referee.rules.registry import load_rules
    from referee.rules.selection import chosen_rules, named_rules

    rules, settings = load_rules(suite=books.paper.suite), books.checked.settings

    def expanded(names: Sequence[str]) -> set[str]:
        return {rule for name in names for rule in named_rules(name, rules) or ()}

    usual = {rule.id for rule in chosen_rules(rules, settings, Selection())}
    if further := expanded(checks) - usual - expanded(settings.ignore):
        checked = check_paper(Files(books.paper), Selection(select=tuple(sorted(further))))
        plan.established += checked.findings
        plan.rules_run |= further - {skipped.rule for skipped in checked.not_run}
