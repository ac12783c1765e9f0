"""English verb forms, from lemminflect's tables and from spelling rules for verbs that it lacks."""

import re
from functools import cache

from lemminflect import Inflections, getAllInflections

from attrx.plugin import Transform, WordTable

_HINT_TAGS = ("VB", "VBZ", "VBD", "VBN", "NN", "NNS")
# Entries with a wrong form, or with a past form that belongs far more often to another verb.
_LEFT_OUT = frozenset(
    "annexe bestride bide develope distil empanel fee forego foreswear gell impanel instal instil jell joyride "
    "lassoo login okay psyche tare torpedo wrought".split()
)
_SILENT_E = r"(iz|is|at|[vcu]|[^aeioulr]l|dg|ur|^[^aeiou]+[aeiou][bdgkmnpt])"
_RULES = {
    "past": [
        (r"(?<=[^aeiou])(y|ies)$", "ied"),
        (r"^([^aeiou]*[aeiou])([bdgmnpt])s?$", r"\1\2\2ed"),
        (r"(?<=[su]s)$", "ed"),
        (r"e?s?$", "ed"),
    ],
    "third": [(r"(?<=[^aeiou])y$", "ies"), (r"(s|sh|ch|x|z)$", r"\1es"), (r"$", "s")],
    "base": [
        (r"ie[ds]$", "y"),
        (r"([bdgmnpt])\1ed$", r"\1"),
        (_SILENT_E + "ed$", r"\1e"),
        (r"(ss|sh|ch|x|zz)es$", r"\1"),
        (r"(ed|(?<!s)s)$", ""),
    ],
    "third_of_past": [
        (r"ied$", "ies"),
        (r"([bdgmnpt])\1ed$", r"\1s"),
        (_SILENT_E + "ed$", r"\1es"),
        (r"(s|sh|ch|x|z)ed$", r"\1es"),
        (r"ed$", "s"),
    ],
}


@cache
def _paradigms() -> list[dict[str, tuple[str, ...]]]:
    lemmas = sorted(lemma for lemma in Inflections()._getInflDict() if lemma.isalpha() and lemma.islower())
    paradigms = (getAllInflections(lemma) for lemma in lemmas if lemma not in _LEFT_OUT)
    # The tables spell some forms of one-word verbs apart: "over shot", "proof-read".
    return [{tag: tuple(re.sub("[ -]", "", form) for form in forms) for tag, forms in p.items()} for p in paradigms]


@cache
def paradigms_of(*tags: str) -> list[dict[str, str]]:
    """The usual forms of each word that has all of `tags`. Auxiliaries are left to the generator."""
    usual = ({tag: forms[0] for tag, forms in paradigm.items()} for paradigm in _paradigms())
    auxiliaries = ("be", "can", "will", "may", "must", "shall", "ought")
    return [forms for forms in usual if all(tag in forms for tag in tags) and forms.get("VB") not in auxiliaries]


@cache
def word_table() -> WordTable:
    hints: dict[str, int] = {}
    for paradigm in _paradigms():
        for bit, tag in enumerate(_HINT_TAGS):
            forms = paradigm.get(tag, paradigm.get("VBD", ()) if tag == "VBN" else ())
            for form in forms[:1] if tag == "NNS" else forms:
                hints[form] = hints.get(form, 0) | 1 << bit

    known: dict[str, dict[str, str]] = {name: {} for name in _RULES}
    verbs = [
        paradigm
        for paradigm in _paradigms()
        if {"VB", "VBZ", "VBD"} <= paradigm.keys() and paradigm["VB"][0] not in ("be", "sky")
    ]
    # Later entries win: a usual form over a variant.
    for variants in (slice(1, None), slice(1)):
        for verb in verbs:
            base, third, past = verb["VB"][0], verb["VBZ"][0], verb["VBD"][0]
            known["past"] |= dict.fromkeys(verb["VB"][variants] + verb["VBZ"][variants], past)
            known["third"] |= dict.fromkeys(verb["VB"][variants], third)
            known["base"] |= dict.fromkeys(verb["VBD"][variants] + verb["VBZ"][variants], base)
            known["third_of_past"] |= dict.fromkeys(verb["VBD"][variants], third)
    transforms = {}
    for name, rules in _RULES.items():
        by_rule = Transform({}, rules)
        transforms[name] = Transform({word: form for word, form in known[name].items() if by_rule(word) != form}, rules)
    return WordTable(hints, transforms)


@cache
def inflect(transform: str, verb: str) -> str:
    return word_table().transforms[transform](verb)
