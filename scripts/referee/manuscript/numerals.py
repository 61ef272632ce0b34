"""Numbers as they are printed: in Roman numerals, in letters, raised or lowered."""

_ROMAN = (
    (1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"), (50, "L"),
    (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I"),
)  # fmt: skip
_LARGEST_SPELT = 4000
_SCRIPTS = {
    "superscript": str.maketrans("0123456789+-−–=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾"),
    "subscript": str.maketrans("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎"),
}


def roman(number: int) -> str:
    if not 0 < number < _LARGEST_SPELT:
        return str(number)
    numeral = ""
    for worth, letters in _ROMAN:
        count, number = divmod(number, worth)
        numeral += letters * count
    return numeral


def alphabetic(number: int) -> str:
    """A to Z, then AA to ZZ."""
    if not 0 < number < _LARGEST_SPELT:
        return str(number)
    rounds, letter = divmod(number - 1, 26)
    return chr(ord("A") + letter) * (rounds + 1)


def raised_or_lowered(text: str, position: str) -> str:
    """Keeps 10⁵ from reading as 105. Letters stay on the line, as in "1st"."""
    return text.translate(_SCRIPTS.get(position, {}))
