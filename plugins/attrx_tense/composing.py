"""Long sentences built from the parts of short ones.

The free corpora are mostly one clause with a pronoun for its subject. News and manuals are not.
"""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from attrx.plugin import Sentence
from attrx_english.clauses import BE, DO, HAVE, finite_verbs
from attrx_english.verbs import inflect, paradigms_of

Phrase = list[tuple[str, str]]  # words with their tags

_COMMA = (",", ",")
_MODIFIERS = ("JJ", "NN", "VBN", "VBG", "CD")
_PLURAL_SUBJECTS = {"he": False, "she": False, "it": False, "they": True, "we": True}
_SUBORDINATORS = [(word, "WRB") for word in "when when when whenever where".split()]
_SUBORDINATORS += [
    (word, "IN") for word in "if if because because while although after before until unless once as".split()
]
_PREPOSITIONS = frozenset("of to in on at from with near for by under behind".split())
_OF_UNSURE_NUMBER = ("lot", "number", "police", "couple")
_OBJECTS = frozenset(("him", "them", "me", "us", "Mary", "Tom"))
_LONGEST_PART = 11  # words; longer ones more often hide a verb that the tagger missed
_PERCEIVING = ("see", "hear", "watch", "make", "help", "let")
_REPORTING = ("say", "think", "warn", "show", "report", "claim")


def _finite_tag(tense: str, plural: bool) -> str:
    return "VBD" if tense == "past" else "VBP" if plural else "VBZ"


def _agreeing(verb: str, tense: str, plural: bool) -> tuple[str, str]:
    form = inflect("past", verb) if tense == "past" else verb if plural else inflect("third", verb)
    return form, _finite_tag(tense, plural)


class Composer:
    def __init__(self, sentences: Sequence[Sentence], random: Random) -> None:
        self.random = random
        self.nouns: dict[bool, list[Phrase]] = defaultdict(list)
        self.places: list[Phrase] = []
        self.names = sorted(
            {w for s in sentences for w, tag in zip(s.words, s.tags, strict=True) if tag == "NNP" and w.istitle()}
        ) or ["Ada"]
        self.irregular = [forms for forms in paradigms_of("VBZ", "VBD", "VBP") if not forms["VBD"].endswith("ed")]
        self.clauses: dict[str | None, list[Phrase]] = defaultdict(list)
        self.predicates: dict[tuple[str, bool], list[Phrase]] = defaultdict(list)
        for sentence in sentences:
            self._take_phrases(list(zip(sentence.words, sentence.tags, strict=True)))
            self._take_clause(sentence)

    def has_parts(self) -> bool:
        pools = [self.predicates[tense, plural] for tense in ("past", "present") for plural in (False, True)]
        return all(
            [*pools, self.nouns[False], self.nouns[True], self.places, self.clauses["past"], self.clauses["present"]]
        )

    def sentence(self, tense: str) -> Sentence:
        """`tense` is past or present."""
        choice, chance = self.random.choice, self.random.random
        if chance() < 0.08:
            tail = [choice(_SUBORDINATORS), *self._clause(tense)] if chance() < 0.35 else []
            return self._finished([*self._question(tense), *tail, ("?", ".")], tense)
        phrase = self._clause(tense)
        if chance() < 0.15:
            plural = chance() < 0.5
            verb = _agreeing(choice(_REPORTING), tense, plural)
            phrase = [*self._noun(plural), verb, *[("that", "IN")] * (chance() < 0.8), *phrase]
        for _ in range(choice((0, 1, 1, 1, 2))):
            if chance() < 0.45:
                phrase += [
                    *[_COMMA] * (chance() < 0.8),
                    choice((("and", "CC"), ("and", "CC"), ("but", "CC"), ("so", "CC"))),
                    *self._clause(tense),
                ]
            elif chance() < 0.35 and phrase[0][1] not in ("IN", "WRB"):
                phrase = [choice(_SUBORDINATORS), *self._clause(tense), _COMMA, *phrase]
            else:
                phrase += [*[_COMMA] * (chance() < 0.15), choice(_SUBORDINATORS), *self._clause(tense)]
        if chance() < 0.12:
            phrase = [*choice(self.places), *[_COMMA] * (chance() < 0.7), *phrase]
        return self._finished([*phrase, (".", ".")], tense)

    def heading(self) -> Sentence:
        """A bare noun phrase, which has no tense even if it ends in a word like "results"."""
        choice, chance = self.random.choice, self.random.random
        phrase = choice(self.nouns[chance() < 0.6])[1:]
        if len(phrase) == 1 and chance() < 0.7:
            phrase = [choice(self.nouns[False])[-1], *phrase]
        words, tags = zip(*phrase, *(choice(self.places) if chance() < 0.15 else []), (".", "."), strict=True)
        return Sentence([word.lower() for word in words], list(tags), None)

    def _finished(self, phrase: Phrase, tense: str) -> Sentence:
        (first, *words), tags = zip(*map(self._varied, phrase), strict=True)
        return Sentence([first.lower(), *words], list(tags), tense)

    def _question(self, tense: str) -> Phrase:
        choice, chance = self.random.choice, self.random.random
        plural = chance() < 0.45
        subject = [("they" if plural else "she", "PRP")] if chance() < 0.3 else choice(self.nouns[plural])
        opening = [(choice(("why", "where", "when", "how")), "WRB")] * (chance() < 0.4)
        negation = [("not", "RB")] * (chance() < 0.2)
        (verb, tag), *rest = self._predicate(tense, plural)
        if verb in BE | DO or tag == "MD" or (verb in HAVE and "VBN" in [tag for _, tag in rest[:2]]):
            return [*opening, (verb, tag), *negation, *subject, *(item for item in rest if item[0] != "not")]
        do = _agreeing("do", tense, plural)
        main = (
            (verb if tag == "VBP" else inflect("base", verb), "VB")
            if tag[0] == "V"
            else (choice(self.irregular)["VB"], "VB")
        )
        second = (
            [("and", "CC"), (choice(paradigms_of("VBZ"))["VB"], "VB"), *choice(self.places)] if chance() < 0.15 else []
        )
        return [*opening, do, *negation, *subject, main, *(rest if tag[0] == "V" else []), *second]

    def _predicate(self, tense: str, plural: bool) -> Phrase:
        choice, chance = self.random.choice, self.random.random
        if chance() < 0.12:
            return [self._verb(_finite_tag(tense, plural))]
        predicate = choice(self.predicates[tense, plural])
        if chance() < 0.03:  # "hears the owls call": the second verb is no finite one
            return [
                _agreeing(choice(_PERCEIVING), tense, plural),
                *self._noun(chance() < 0.6),
                (choice(paradigms_of("VBZ"))["VB"], "VB"),
            ]
        return [
            new
            for item in predicate
            for new in (self._noun(chance() < 0.5) if item[0] in _OBJECTS and chance() < 0.7 else [item])
        ]

    def _verb(self, tag: str) -> tuple[str, str]:
        """Irregular verbs, and verbs that could be nouns, are the hard ones."""
        chance = self.random.random()
        pool = self.irregular if chance < 0.25 else paradigms_of("VBZ", "VBD", "VBP", *("NN",) * (chance < 0.7))
        word = self.random.choice(pool)[tag]
        return self._verb(tag) if word in HAVE | DO else (word, tag)

    def _clause(self, tense: str) -> Phrase:
        choice, chance = self.random.choice, self.random.random
        if chance() < 0.2:
            return list(choice(self.clauses[tense]))
        plural = chance() < 0.45
        subject = [("they" if plural else choice(("he", "she", "it")), "PRP")] if chance() < 0.2 else self._noun(plural)
        if subject[0][1] != "PRP":
            if chance() < 0.05:
                other = chance() < 0.5
                subject += [("that", "WDT"), *self._noun(other), self._verb(_finite_tag(tense, other))]
            elif chance() < 0.15:
                relative = [choice((("who", "WP"), ("that", "WDT"), ("which", "WDT"))), *self._predicate(tense, plural)]
                subject += [_COMMA, *relative, _COMMA] if relative[0][0] != "that" and chance() < 0.5 else relative
            elif chance() < 0.3:
                participle = choice(paradigms_of("VBD", "VBG"))
                lead = choice(((participle.get("VBN", participle["VBD"]), "VBN"), (participle["VBG"], "VBG")))
                subject += [*[lead] * (chance() < 0.2), *choice(self.places)]
        clause = subject + self._predicate(tense, plural)
        if chance() < 0.3:
            clause += choice(self.places)
        if chance() < 0.2:
            clause += [
                *([_COMMA, *self._predicate(tense, plural)] if chance() < 0.25 else []),
                ("and", "CC"),
                *self._predicate(tense, plural),
            ]
        elif chance() < 0.15 and clause[-1][1] in ("NN", "NNS"):
            clause += [
                choice((("that", "WDT"), ("which", "WDT"))),
                *choice(self.predicates[tense, clause[-1][1] == "NNS"]),
            ]
        return clause

    def _noun(self, plural: bool) -> Phrase:
        choice, chance = self.random.choice, self.random.random
        if plural and chance() < 0.1:
            return [*choice(self.nouns[False]), ("and", "CC"), *choice(self.nouns[chance() < 0.5])]
        if not plural and chance() < 0.15:
            return (
                [(choice(self.names), "NNP")]
                if chance() < 0.8
                else [(choice(("one", "each")), "DT"), ("of", "IN"), *choice(self.nouns[True])]
            )
        *lead, head = choice(self.nouns[plural])
        if lead and chance() < 0.15:
            lead.append((choice(self.nouns[False])[-1][0], "NN"))
        return [*(lead[1:] if plural and chance() < 0.35 else lead), head]

    def _varied(self, item: tuple[str, str]) -> tuple[str, str]:
        """Any verb or noun now and then, so that a word's place counts for more than the word."""
        word, tag = item
        chance = self.random.random()
        if tag in ("VBZ", "VBP", "VBD") and word not in BE | HAVE | DO and chance < 0.25:
            return item if inflect("base", word) in _PERCEIVING else self._verb(tag)
        if tag in ("NN", "NNS") and chance < 0.1:
            return self.random.choice(paradigms_of(tag, *("VBZ",) * (chance < 0.06)))[tag], tag
        return item

    def _take_phrases(self, phrase: Phrase) -> None:
        for start, (word, tag) in enumerate(phrase):
            if word in ("the", "a", "an", "each", "every", "some") or tag == "PRP$":
                end = start + 1
                while phrase[end][1].startswith(_MODIFIERS) and not (
                    phrase[end - 1][1][0] == "N" and phrase[end][1][0] != "N"
                ):
                    end += 1
                if phrase[end - 1][1] in ("NN", "NNS") and phrase[end - 1][0] not in _OF_UNSURE_NUMBER:
                    self.nouns[phrase[end - 1][1] == "NNS"].append(phrase[start:end])
                    if start and phrase[start - 1][0] in _PREPOSITIONS:
                        self.places.append(phrase[start - 1 : end])

    def _take_clause(self, sentence: Sentence) -> None:
        words, tags = sentence.words, sentence.tags
        verbs = finite_verbs(sentence)
        simple = len(verbs) == 1 and len(words) <= _LONGEST_PART and not {'"', ","} & set(words)
        if sentence.value not in ("past", "present") or words[-1] != "." or not simple:
            return
        phrase = list(zip(words[:-1], tags[:-1], strict=True))
        self.clauses[sentence.value].append(phrase)
        plural = False if tags[0] == "NNP" else _PLURAL_SUBJECTS.get(words[0], True if words[0] == "i" else None)
        verb = verbs[0].position
        if plural is None or any(tag != "RB" for tag in tags[1:verb]) or not verb or words[verb] in ("'s", "'d", "am"):
            return
        if not (words[0] == "i" and words[verb] == "was") and (words[verb] not in BE or self.random.random() < 0.5):
            self.predicates[sentence.value, plural].append(phrase[1:])
            if sentence.value == "past" and words[verb] not in BE:
                self.predicates["past", not plural].append(phrase[1:])
