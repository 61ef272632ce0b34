"""Narrow assessments, the profiles that combine them, and the domain packs that sharpen them."""
