"""Recognises a sentence that says the paper was changed."""

import re

_DONE = (
    "added|adjusted|amended|appended|augmented|broadened|changed|cited|clarified|condensed|corrected"
    "|cut|deleted|dropped|edited|elaborated|enlarged|expanded|extended|fixed|implemented|improved"
    "|included|incorporated|inserted|introduced|merged|modified|moved|omitted|polished|proofread"
    "|qualified|redone|redrawn|redrew|refined|reformulated|regenerated|relabell?ed|relocated|removed"
    "|renamed|reordered|reorgani[sz]ed|rephrased|replaced|rerun|re-?ran|restated|restructured"
    "|revised|reworded|reworked|rewritten|rewrote|shortened|simplified|softened|split|streamlined"
    "|strengthened|tempered|tightened|toned|updated|weakened|addressed|resolved|narrowed|swapped"
)
_PRESENT = "add|amend|change|clarify|correct|expand|remove|rephrase|replace|revise|rewrite|update"
# Up to three words between the subject and its verb, none of which denies or postpones it.
_BETWEEN = (
    r"(?:,? (?!(?:not|never|neither|no|will|would|shall|should|can|cannot|could|may|might|must"
    r"|to|be|that|the|a|an|\w+n['’]t)\b)[\w-]+){0,3}?,? "
)
_PARTS = (
    "section|subsection|paragraph|sentence|figure|fig|table|appendix|experiment|analysis|analyses"
    "|baseline|ablation|lemma|theorem|proof|footnote|discussion|result|panel|text|reference"
)
_CLAIM = re.compile(
    "|".join(
        (
            rf"\b(?:we|i|the authors)(?:['’]ve)?{_BETWEEN}(?:{_DONE})\b",
            rf"\b(?:we|i) (?:also |therefore |thus )?(?:{_PRESENT}) (?!that\b)",
            rf"\b(?:we|i)(?: have|['’]ve){_BETWEEN}(?!(?:had|read|considered|noted|need|indeed)\b)"
            r"(?:\w+ed|made|run|done|put|written|taken|given|drawn)\b",
            r"\b(?:we|i) (?:also )?(?:made|ran|conducted|performed)\b[^.]{0,40}"
            r"\b(?:changes?|corrections?|edits?|new|additional|further|requested|suggested)\b",
            rf"\b(?:has|have)(?: \w+ly| now| also| all)? been{_BETWEEN}(?:{_DONE}|made|done)\b",
            rf"\b(?:was|were)(?: \w+ly| also| all)? (?:{_DONE})\b",
            r"\b(?:this|that|it|these|both|typos?) (?:is|are) (?:fixed|addressed|done)\W*$",
            r"(?<!\bbe )(?<!\bis )(?<!\bare )\b(?:replaced with|(?:chang|correct)ed to)\b",
            r"\b(?:is|are) (?:corrected|rewritten|reworded|rephrased|revised|clarified)\b",
            r"(?<!\bfor )(?<!\buntil )(?<!\bright )(?<!\bby )(?<=\w )now\b",
            r"^\W*now\b|\bno longer\b|\bnewly\b",
            rf"\b(?:the|our|a|this|see|in) (?:new|added|rewritten|expanded) (?:{_PARTS})s?\b",
            r"\b(?:revised|updated|corrected|new) (?:manuscript|paper|version|draft|text|abstract"
            r"|section|figure|table|submission|pdf)\b|\b(?:the|this|our) revision\b",
            rf"^\W*(?:(?:thanks|thank you|agreed|good catch|typos?|both|all)\W+)*(?:{_DONE}|done)\b"
            r"(?:(?! (?-i:[a-z]))"
            r"| (?:the|an?|as|in|it|this|them|to|all|both|and|throughout)\b)",
            rf"\b(?:and|;) (?:have|has) (?:\w+ly |now )?(?:{_DONE})\b",
            r"已经?[^，。]{0,20}(?:修改|修订|添加|增加|补充|删除|更正|改写)",
            r"(?:修改|添加|增加|补充|删除)了",
            r"\bwir haben\b.{0,120}(?:geändert|ergänzt|zugefügt|korrigiert|überarbeitet|entfernt)",
            r"\bnous avons (?:\w+ )?(?:ajouté|modifié|corrigé|supprimé|révisé|réécrit|clarifié)",
            r"\bhemos (?:añadido|agregado|modificado|corregido|eliminado|revisado|reescrito)",
        )
    ),
    re.IGNORECASE,
)
_PROMISE = re.compile(r"\b(?:will|shall|would|plan to|intend to|propose to)\b|['’]ll\b", re.I)
# These name the next version without saying that it exists.
_NEXT_VERSION = re.compile(
    rf"\b(?:revised|updated|corrected|new|expanded|rewritten) (?:{_PARTS}|manuscript|paper|version"
    r"|draft|abstract|submission|pdf)s?\b|\brevision\b|\bno longer\b",
    re.IGNORECASE,
)


def is_promise(sentence: str) -> bool:
    return bool(_PROMISE.search(sentence))


def claims_change(sentence: str) -> bool:
    words = " ".join(sentence.split())
    return bool(_CLAIM.search(_NEXT_VERSION.sub("it", words) if is_promise(words) else words))
