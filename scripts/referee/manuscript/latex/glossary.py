"""Terms and acronyms of the glossaries, acronym and acro packages."""

from referee.manuscript.latex.engine import Engine
from referee.manuscript.latex.meanings import by_name, command
from referee.manuscript.latex.scanner import key_values

# "first" is the full form at a term's first use, and the short form afterwards.
_FORMS = by_name(
    {
        "first": "gls glspl ac acp cgls",
        "short": """acs acsp acsu acrshort acrshortpl glsxtrshort glsxtrshortpl glsentryshort
            glstext glsname glsentryname glsentrytext glsplural glsfmtshort""",
        "long": "acl aclp aclu acrlong acrlongpl glsxtrlong glsxtrlongpl glsentrylong glsfmtlong",
        "full": "acf acfp acfi acrfull acrfullpl glsxtrfull glsentryfull glsfirst",
        "description": "glsdesc glsentrydesc",
        "symbol": "glssymbol",
    }
)


@command("newacronym newabbreviation acro acrodef newacro")
def _new_acronym(tex: Engine, name: str) -> None:
    keys, key = key_values(tex.optional_code()), tex.name_argument()
    short = tex.argument().code if name in ("newacronym", "newabbreviation") else None
    term = {**keys, "short": short or tex.optional_code() or key, "long": tex.argument().code}
    tex.setup.terms[key] = term
    if name == "acro":
        tex.push_text(f"\\newline {term['short']}: {term['long']}\\newline ")


@command("newglossaryentry DeclareAcronym longnewglossaryentry")
def _new_entry(tex: Engine, name: str) -> None:
    key, keys = tex.name_argument(), key_values(tex.argument().code)
    if name.startswith("long"):
        keys["description"] = tex.argument().code
    tex.setup.terms[key] = {"short": keys.get("text") or keys.get("name", key), **keys}


@command("glsresetall acresetall")
def _reset(tex: Engine, name: str) -> None:
    tex.optional()
    tex.setup.used_terms.clear()


@command(" ".join(f"{name} {name.capitalize()}" for name in _FORMS), in_maths=True)
def _use(tex: Engine, name: str) -> None:
    tex.accept("*")
    tex.optional()
    key = tex.name_argument()
    term = tex.setup.terms.get(key)
    if term is None:
        tex.notice("unknown-term", f"the term {key} is not defined")
        tex.write(key)
        return
    short, long = term["short"], term.get("long", "")
    if name.endswith(("p", "pl", "plural")):
        short = term.get("shortplural") or term.get("plural") or f"{short}s"
        long = long and (term.get("longplural") or term.get("long-plural-form") or f"{long}s")
    full = term.get("first") or (f"{long} ({short})" if long else short)
    form = _FORMS[name.lower()]
    if form == "first":
        form = "short" if key in tex.setup.used_terms or tex.formula else "full"
        tex.setup.used_terms.add(key)
    text = {**term, "short": short, "long": long, "full": full}.get(form) or short
    tex.run_text(text[:1].upper() + text[1:] if name[0].isupper() else text)
