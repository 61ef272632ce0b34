"""Where the skills and templates are: beside the package in a wheel, above it in a checkout."""

from pathlib import Path

_PACKAGES = Path(__file__).parent.parent
_INSTALLED = _PACKAGES / "referee_bundle"
_ROOT = _PACKAGES.parent if _PACKAGES.name == "scripts" else _INSTALLED

SKILLS = _ROOT / "skills"
TEMPLATES = _ROOT / "templates"
LOG_TEMPLATES = _ROOT / "logs-template"
