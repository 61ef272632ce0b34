"""What a reader sees where Word stores another character. Each stays one character long."""

from referee.manuscript.numerals import raised_or_lowered
from referee.manuscript.word.styles import Look

_PRIVATE_AREA = 0xF000
# The Symbol font's own encoding.
_SYMBOL = {
    **dict(zip(range(0x41, 0x5B), "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True)),
    **dict(zip(range(0x61, 0x7B), "αβχδεφγηιϕκλμνοπθρστυϖωξψζ", strict=True)),
    **dict(zip(range(0xA2, 0xBD), "′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…", strict=True)),
    **dict(zip(range(0xC4, 0xE0), "⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓", strict=True)),
    **str.maketrans({'"': "∀", "$": "∃", "-": "−", "@": "≅", "^": "⊥", "~": "∼"}),
    **{0xE1: "⟨", 0xE5: "∑", 0xF1: "⟩", 0xF2: "∫"},
}
_PRIVATE_SYMBOL = {_PRIVATE_AREA + code: _SYMBOL.get(code, chr(code)) for code in range(0x20, 0xFF)}
_WINGDINGS = {0xE0: "→", 0xE8: "→", 0xDF: "←", 0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑"}
_SPACES = str.maketrans(dict.fromkeys("\t\n\r\xa0\u2028\u2029", " "))


def shown(text: str, look: Look) -> str:
    text = text.translate(_SPACES)
    if look.font == "Symbol":
        text = text.translate(_SYMBOL).translate(_PRIVATE_SYMBOL)
    return raised_or_lowered(text, look.position) if look.position else text


def symbol(font: str, code: str) -> str:
    """The character of a `w:sym`."""
    try:
        number = int(code, 16) & 0xFF
    except ValueError:
        return "\ufffd"
    if font == "Symbol":
        return _PRIVATE_SYMBOL.get(_PRIVATE_AREA + number, "\ufffd")
    return _WINGDINGS.get(number, "•") if font.startswith("Wingdings") else "\ufffd"
