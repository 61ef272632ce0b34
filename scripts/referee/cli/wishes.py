"""The options that shape a review."""

import sys
from functools import wraps
from typing import Any

import click
import msgspec

from referee.cli.options import Handler, choice_of
from referee.ledger.starting import Wishes
from referee.panel.settings import PRESETS, Adjudication, ResultsMode, Tier

_POSITIVE = click.IntRange(min=1)
_OPTIONS = (
    click.option("--preset", type=choice_of(PRESETS), help="How deep to go.  [default: lean]"),
    click.option("--max-rounds", type=click.IntRange(1, 20), help="Stop after this many rounds."),
    click.option("--dry-stop", type=_POSITIVE, help="Stop after this many dry rounds in a row."),
    click.option("--verify/--no-verify", default=None, help="Whether skeptics attack the issues."),
    click.option(
        "--skeptic-batch", type=_POSITIVE, help="Issues for each skeptic; 1 isolates them."
    ),
    click.option("--close-readers/--no-close-readers", default=None, help="Read line by line too."),
    click.option("--adjudication", type=choice_of(Adjudication), help="What gets an adjudicator."),
    click.option("--lens", "lenses", multiple=True, help="theory, empirical, applied, or a file."),
    click.option("--results-mode", type=choice_of(ResultsMode), help="proposal: no results yet."),
    click.option("--venue", help="generic, conference, journal, or a description of the venue."),
    click.option("--language", help="Write the findings in this language."),
    click.option("--budget", type=_POSITIVE, help="The most tokens to spend."),
    click.option("--full", is_flag=True, help="Read everything, not just what has changed."),
    click.option("--restart", is_flag=True, help="Set an unfinished run aside."),
    click.option("--profile", help="Checks, panel and assessments in one; see `referee profiles`."),
    click.option("--pack", "packs", multiple=True, help="A domain pack, by name or as a file."),
    click.option("--online", is_flag=True, help="Let assessments use catalogues and the web."),
)

tier_option = click.option(
    "--tier",
    type=choice_of(Tier),
    default=Tier.UNSTATED.value,
    callback=lambda _context, _parameter, value: Tier(value),
    help="What will answer the tasks, for the log.",
)


def wish_options(handler: Handler) -> Handler:
    """Adds the options, and passes them as `wishes`."""

    @wraps(handler)
    def with_wishes(*arguments: Any, **options: Any) -> int | None:
        given = {name: options.pop(name) for name in Wishes.__struct_fields__ if name != "agenda"}
        wishes = msgspec.convert(given, Wishes)
        profile, packs, online = (options.pop(name) for name in ("profile", "packs", "online"))
        # The names that `assess` was given.
        names = options.pop("assessments", ())
        if profile is not None or packs or names:
            from referee.assessments.agenda import with_agenda

            wishes = with_agenda(wishes, profile, names, packs, lambda ask: online or _agrees(ask))
        return handler(*arguments, wishes=wishes, **options)

    decorated: Handler = with_wishes
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def _agrees(disclosure: str) -> bool:
    return sys.stdin.isatty() and click.confirm(f"{disclosure} Go ahead?", err=True)
