import click

from referee.assessments.profiles import all_profiles, find_profile
from referee.cli.options import json_option, print_json, print_text


@click.group("profiles")
def command() -> None:
    """Named combinations of checks, panel and assessments, for --profile."""


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the profiles, the lightest first."""
    profiles = all_profiles()
    if as_json:
        print_json(profiles)
    else:
        print_text("\n".join(f"{profile.name:10} {profile.description}" for profile in profiles))


@command.command()
@click.argument("name")
@json_option
def show(name: str, as_json: bool) -> None:
    """Show what a profile runs."""
    profile = find_profile(name)
    if as_json:
        print_json(profile)
        return
    print_text(
        f"{profile.name}: {profile.description}\n"
        f"Checks: {', '.join(['default', *profile.checks])}\n"
        f"Panel: {profile.panel or 'none'}\n"
        f"Assessments: {', '.join(profile.assessments) or 'none'}\n"
        f"Run it with `referee review PAPER --profile {profile.name}`."
    )
