"""When styled text is there for machines but not for human eyes."""

WHITE = "FFFFFF"
SMALLEST_LEGIBLE_POINTS = 3.5
# Out of 255, in the channel that differs most.
FAINTEST_LEGIBLE_DIFFERENCE = 20


def hidden_reason(colour: str, background: str, points: float | None) -> str:
    """Why text cannot be seen, or "". Colours are six hex digits; any other is unknown."""
    if points is not None and points < SMALLEST_LEGIBLE_POINTS:
        return "tiny"
    if len(colour) == len(background) == len(WHITE) and _alike(colour, background):
        return "white" if _alike(colour, WHITE) else "the colour of its background"
    return ""


def _alike(first: str, second: str) -> bool:
    channels = zip(bytes.fromhex(first), bytes.fromhex(second), strict=True)
    return all(abs(one - other) < FAINTEST_LEGIBLE_DIFFERENCE for one, other in channels)
