"""The report as one page that loads nothing: the plan, the marked paper, and the record."""

from functools import cache

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from referee.findings import Finding
from referee.panel.issue import Status
from referee.reports.html import assets
from referee.reports.html.inline import Passages, prose, word_diff
from referee.reports.html.paper import rows_of
from referee.reports.model import Report
from referee.reports.plan import Plan
from referee.reports.plan.cards import issue_card
from referee.reports.plan.model import Card, Kind
from referee.reports.text import printable

REPORT_NAME = "report.html"


def report_html(report: Report, plan: Plan, *, version: str | None = None) -> str:
    """With the `version` of the files that it shows, it is the live page, which has buttons."""
    live = version is not None
    content = report_content(report, plan, version)
    maths = live or 'class="math"' in content
    styles, scripts = assets.styles(maths=maths, live=live), assets.scripts(maths=maths, live=live)
    page = _environment().get_template("page.html")
    return page.render(
        plan=plan,
        title=printable(plan.title),
        say=plan.say,
        live=live,
        content=Markup(content),
        styles=map(Markup, styles),
        scripts=map(Markup, scripts),
        policy=assets.policy(styles, scripts, live=live),
    )


def report_content(report: Report, plan: Plan, version: str | None) -> str:
    """The part of the page that changes with the paper and its ledger."""
    manuscript, say = report.manuscript, plan.say
    notes = _notes(report, plan)
    findings: dict[str, Finding] = {name: card.members[name] for name, card in notes.items()}
    passages = Passages(manuscript, findings)
    results = [run.result for run in report.runs]
    done = (Status.CLOSED, Status.RESOLVED)
    settled = [issue_card([issue], report, say) for issue in report.issues if issue.status in done]
    set_aside = _set_aside(report, plan)
    html = (
        _environment()
        .get_template("content.html")
        .render(
            report=report,
            plan=plan,
            say=say,
            live=version is not None,
            version=version,
            notes=notes,
            rows=rows_of(manuscript, findings, passages),
            quote=passages.quote,
            widened=passages.widened,
            settled=settled,
            set_aside=set_aside,
            # Each run numbers its refuted findings afresh, and an id names the latest of them.
            reopenable={card.id: card for card in reversed((*settled, *set_aside))},
            patched={name for patch in report.patches for name in patch.issues},
            rejected=[
                rejection
                for r in results
                for rejection in (
                    *r.dropped_no_quote,
                    *r.dropped_no_criterion,
                    *r.dropped_malformed,
                )
            ],
        )
    )
    return printable(html)


def _notes(report: Report, plan: Plan) -> dict[str, Card]:
    """A card for each open issue and each finding of a linter, of the kind that the plan gave."""
    cards = [card for group in plan.groups for card in group.cards]
    kinds = {name: card.kind for card in cards for name in card.members}
    notes = {
        issue.id: msgspec.structs.replace(
            issue_card([issue], report, plan.say), kind=kinds[issue.id]
        )
        for issue in report.open_issues
    }
    return notes | {card.id: card for card in cards if card.kind == Kind.LINT}


def _set_aside(report: Report, plan: Plan) -> list[Card]:
    """Dropped issues, then refuted findings, the latest first."""
    filed = {(issue.evidence_quote, issue.summary) for issue in report.issues}
    # Their spans are those of the run's snapshot, so their quotes are shown as they were filed.
    refuted = [
        msgspec.structs.replace(issue, span=None, sites=[], status=Status.DROPPED)
        for run in reversed(report.runs)
        for issue in run.result.refuted
        if (issue.evidence_quote, issue.summary) not in filed
    ]
    dropped = [issue for issue in report.issues if issue.status == Status.DROPPED]
    return [issue_card([issue], report, plan.say) for issue in (*dropped, *refuted)]


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(assets.PAGES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"prose": prose, "diff": word_diff, "plain": msgspec.to_builtins}
    return environment
