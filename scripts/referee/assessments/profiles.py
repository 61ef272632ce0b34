"""Profiles: named combinations of rules, panel and assessments."""

from msgspec import Struct

from referee.assessments.definitions import parse, slug, unknown, validated
from referee.bundle import TEMPLATES
from referee.manuscript.files import read_text


class Profile(Struct, kw_only=True):
    name: str
    description: str
    checks: list[str] = []  # rules or groups of them, beyond the default ones
    panel: str | None = None  # its preset; None leaves the panel out
    assessments: list[str] = []


def all_profiles() -> list[Profile]:
    """The lightest first."""
    profiles = [
        validated(parse(read_text(path), path.name), "profile", Profile, path.name)
        for path in sorted((TEMPLATES / "profiles").glob("*.yaml"))
    ]
    return sorted(profiles, key=lambda profile: len(profile.assessments))


def find_profile(name: str) -> Profile:
    profiles = {profile.name: profile for profile in all_profiles()}
    if slug(name) not in profiles:
        raise unknown("profile", name, profiles, "profiles list")
    return profiles[slug(name)]
