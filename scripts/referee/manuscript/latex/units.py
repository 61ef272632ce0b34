"""Numbers and units of the siunitx package."""

import re

from referee.manuscript.latex.engine import Engine
from referee.manuscript.latex.meanings import command
from referee.manuscript.latex.scanner import key_values
from referee.manuscript.latex.source import WORD_END


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in text.split())


_PREFIXES = _pairs(
    """yocto=y zepto=z atto=a femto=f pico=p nano=n micro=µ milli=m centi=c deci=d deca=da hecto=h
    kilo=k mega=M giga=G tera=T peta=P exa=E kibi=Ki mebi=Mi gibi=Gi tebi=Ti"""
)
_UNITS = _pairs(
    """metre=m meter=m second=s gram=g kilogram=kg ampere=A kelvin=K mole=mol candela=cd hertz=Hz
    newton=N pascal=Pa joule=J watt=W coulomb=C volt=V farad=F ohm=Ω siemens=S weber=Wb tesla=T
    henry=H lumen=lm lux=lx becquerel=Bq gray=Gy sievert=Sv radian=rad steradian=sr degree=°
    degreeCelsius=°C celsius=°C arcminute=′ arcsecond=″ minute=min hour=h day=d litre=L liter=L
    tonne=t hectare=ha electronvolt=eV dalton=Da angstrom=Å bar=bar decibel=dB percent=% byte=B
    bit=bit astronomicalunit=au um=µm us=µs ug=µg uL=µL ul=µl"""
)
_POWERS_AFTER = {"squared": "²", "cubed": "³"}
_POWERS_BEFORE = {"square": "²", "cubic": "³"}
SUPERSCRIPTS = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
_UNIT_TOKEN = re.compile(r"\\([a-zA-Z]+)|\^\{?([-+]?\d+)\}?|\\?([^\s{}\x01])")
_DECIMAL = re.compile(r"[-+]?\d{0,30}\.?\d{1,30}")
_EXPONENT = re.compile(r"(?<![a-zA-Z\\])[eEdD]([-+]?)0*(\d+)")
# How many numbers each command takes, and whether a unit follows them.
_FORMS = {
    **dict.fromkeys(["num", "tablenum", "numlist", "numproduct", "numprint", "ang"], (1, False)),
    **dict.fromkeys(["SI", "qty", "SIlist", "qtylist", "qtyproduct"], (1, True)),
    **dict.fromkeys(["SIrange", "qtyrange"], (2, True)),
    **dict.fromkeys(["si", "unit"], (0, True)),
    "numrange": (2, False),
}


@command("sisetup")
def _sisetup(tex: Engine, name: str) -> None:
    options = {**tex.setup.unit_options, **key_values(tex.argument().code)}
    tex.set_local(tex.setup, unit_options=options)


@command("DeclareSIUnit")
def _declare_unit(tex: Engine, name: str) -> None:
    tex.optional()
    unit = tex.argument().code.strip().lstrip("\\")
    tex.setup.units[unit] = _unit(tex, tex.argument().code)


@command(" ".join(_FORMS), in_maths=True)
def _quantity(tex: Engine, name: str) -> None:
    if name == "qty" and "physics" in tex.setup.packages:
        tex.write("\\qty ")
        return
    count, has_unit = _FORMS[name]
    written = tex.optional_code()
    options = {**tex.setup.unit_options, **key_values(written)}
    values = [value for _ in range(count) for value in tex.name_argument().split(";")]
    prefix = tex.render(tex.optional_code()) if name == "SI" else ""
    unit = _unit(tex, tex.expand(tex.argument())) if has_unit else "°" * (name == "ang")
    space = "" if unit in ("", "°", "′", "″") else " "
    items = [f"{prefix}{_number(tex, value, options)}{space}{unit}" for value in values if value]
    if count == 2:
        text = (tex.render(f"x{options.get('range-phrase', ' to ')}x")[1:-1]).join(items)
    else:
        text = " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]])) or unit
    tex.write("\\text{" + text.replace("%", "\\%") + "}" if tex.formula else text)


def _number(tex: Engine, value: str, options: dict[str, str]) -> str:
    precision, mode = options.get("round-precision", "2"), options.get("round-mode")
    if mode in ("places", "figures") and re.fullmatch("[0-9]", precision):
        value = _rounded(value, int(precision), figures=mode == "figures")
    value = _EXPONENT.sub(
        lambda power: " × 10" + (power[1].strip("+") + power[2]).translate(SUPERSCRIPTS), value
    )
    value = value.removeprefix(" × ").replace("+-", "±").replace("-", "−")
    return tex.render(value) if "\\" in value or "{" in value else value


def _rounded(value: str, precision: int, *, figures: bool) -> str:
    if not _DECIMAL.fullmatch(value):
        return value
    from decimal import ROUND_HALF_UP, Context, Decimal

    number = Decimal(value)
    step = Decimal(1).scaleb(number.adjusted() - precision + 1 if figures else -precision)
    return f"{number.quantize(step, context=Context(prec=99, rounding=ROUND_HALF_UP)):f}"


def _unit(tex: Engine, source: str) -> str:
    text, power, joined = "", "", True
    source = re.sub(r"\\(?:tothe|raiseto)\x01?", "^", source)
    for word, exponent, character in _UNIT_TOKEN.findall(source.replace(WORD_END, " ")):
        if word in _POWERS_BEFORE:
            power = _POWERS_BEFORE[word]
        elif exponent or word in _POWERS_AFTER:
            text += exponent.translate(SUPERSCRIPTS) or _POWERS_AFTER[word]
        elif word == "per" or character:
            text += "/" if word else " " if character in ".~," else character
            joined = True
        elif not word.startswith(("text", "math")):
            known = _PREFIXES.get(word) or tex.setup.units.get(word) or _UNITS.get(word)
            text += ("" if joined else " ") + (known or ("µ" if word == "mu" else word))
            joined = word in _PREFIXES or word == "mu"
            text, power = (text, power) if joined else (text + power, "")
    return text
