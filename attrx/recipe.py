"""The dials of training and of rewriting. A plugin changes those that its attribute needs."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

LOSSES = ("rec", "cnt", "class_td", "back_rec", "class_btd", "class_od")


@dataclass(frozen=True)
class Weights:
    """Of the six losses in the gradient."""

    rec: float = 0.5
    cnt: float = 0.2
    class_td: float = 1.0
    back_rec: float = 0.3
    class_btd: float = 0.05
    class_od: float = 1.0


@dataclass(frozen=True)
class Prices:
    """What each fault adds to the price of a sampled rewrite. The cheapest sample is trained on, or printed."""

    class_td: float = 2.0  # a nat of -log p_C(target)
    rejected: float = 2.0  # p_C(target) below Rules.accepted
    back_rec: float = 0.1  # a nat of the way back (training only)
    cnt: float = 1.5  # a content word lost
    edit: float = 0.9
    shortening: float = 1.0  # a word of net loss
    fluency: float = 0.5  # a nat of rise in language-model loss; 0 trains no language model, and drops the next three
    strain: float = 8.0  # a nat of rise in language-model loss a word, which is what shows in a short sentence
    contrast: float = 0.6  # a nat, short of four, by which the language model prefers the target to the source value
    unlike: float = 5.0  # a unit of cosine, short of 0.35, between a word and its replacement
    leftover: float = 0.4  # a nat, above the first, of a word's log-odds for the source value
    repeat: float = 2.0  # an uncommon word that stands twice
    overuse: float = 0.0  # a nat by which the generator writes a word more often than real text has it (training only)
    appending: float = 0.0  # a word added after the last (training only)
    likelihood: float = 0.2  # a nat of the generator's own doubt
    variety: float = 0.0  # taken off for each such nat if two words are added, or one stock phrase always wins


@dataclass(frozen=True)
class Recipe:
    weights: Weights = Weights()
    prices: Prices = Prices()
    # Sentences that each stage sees. A small corpus gets fewer: see attrx.training.stages.
    critics: int = 1_200_000
    warm_up: int = 800_000
    search: int = 600_000
    gate: int = 0  # needs the plugin's plain.txt and a language model; 0 trains no gate
    search_rate: float = 1.2e-3  # of learning
    samples: int = 8
    most_edits: int = 5  # in a sample
    longest: int = 48  # words and marks in a training sentence
    word_dropout: float = 0.05
    agreement: float = 0.6  # keep a sentence if a simple classifier gives its label at least this probability
    collaboration: float = 0.02  # share of the gradient of class_td and class_btd that reaches the classifier
    restoration: float = 0.0  # weight, beside the price, of corruptions not restored when checkpoints are compared
    counterparts: bool = True  # use Attribute.counterparts
    neighbours: bool = False  # learn from sentences of different values that are nearly the same

    def of_paper(self) -> "Recipe":
        """The six losses and nothing else."""
        extras = {name: 0.0 for name in vars(self.prices) if name not in LOSSES}
        return replace(self, prices=replace(self.prices, **extras), gate=0, counterparts=False, neighbours=False)

    def without(self, loss: str) -> "Recipe":
        unpriced = {"class_td": ["class_td", "rejected"], "cnt": ["cnt"], "back_rec": ["back_rec"]}.get(loss, [])
        return replace(
            self,
            weights=replace(self.weights, **{loss: 0.0}),
            prices=replace(self.prices, **dict.fromkeys(unpriced, 0.0)),
        )


@dataclass(frozen=True)
class Rules:
    """How a model is applied. Stored in its folder."""

    settled: float = 0.5  # a sentence with this probability of the target already has it
    accepted: float = 0.7  # a rewrite below this probability of the target is tried again
    thrift: float = 0.0  # nats added to the generator's wish to stop, once it has made an edit
    # A sentence is neutral, and stays, unless one of its words marks a value this strongly; 1 is a sure marker.
    # A model's gate, if it has one, overrules both ways: see attrx.inference.reading.
    evidence: float = 0.0  # for a whole sentence that is alone on its line
    evidence_in_passing: float = 0.0  # for one among others, a heading, a cell or a fragment
    # In use there is no way back to price, and a trained generator's samples are mostly fluent already.
    caution: float = 1.0  # scales the prices of edits, lost words and the generator's doubt
    resolve: float = 0.0  # added to the price of a nat of -log p_C(target)
    habit: float = 0.0  # added to the price of a nat of the generator's doubt
    reluctance: float = 0.0  # added to the price of a word of net loss
    transform_cost: float = 1.0  # of a replacement that a transform gives, in edits; in training too
    heat: float = 1.0  # scales the temperatures of the samples, in training too
    fold_figures: bool = False  # figures in brackets are one word, which may be dropped; in training too
    no_retry: tuple[str, ...] = ()  # targets for which the greedy rewrite is final
    # Targets reached by one kind of action alone. "delete" drops whole phrases, names and numbers included.
    only: Mapping[str, Literal["delete", "insert"]] = field(default_factory=dict)
