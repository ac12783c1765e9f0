"""The whole network, and the price of a rewrite."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from attrx.model import classifier, language_model
from attrx.model.classifier import Classifier
from attrx.model.encoder import Encoder
from attrx.model.generator import Generator
from attrx.model.heads import RecurrentHead
from attrx.model.language_model import LanguageModel
from attrx.model.layers import word_mask
from attrx.model.vocabulary import UNKNOWN, Vocabulary
from attrx.plugin import Attribute
from attrx.recipe import Recipe

_COMMON = 5.0  # nats; more frequent words than this may stand twice
_FORGIVEN = 0.25
_ALIKE = 0.35
_CLEAR = 4.0  # nats
_GATE_DROPOUT = 0.15
_FALL = 0.3  # a rewrite that reads better than its source is rewarded less than a worse one is charged


class Network(nn.Module):
    def __init__(self, vocabulary: Vocabulary, attribute: Attribute, recipe: Recipe) -> None:
        super().__init__()
        rows, values = vocabulary.size, len(attribute.values)
        self.prices, self.accepted = recipe.prices, attribute.rules.accepted
        self.encoder = Encoder(rows, values, recipe.word_dropout)
        self.generator = Generator(vocabulary.class_count, values)
        self.classifier = Classifier(rows, attribute.head(classifier.WIDTH), recipe.word_dropout)
        self.language_model = LanguageModel(rows, values) if recipe.prices.fluency else None
        # Last, so that the optimiser of a checkpoint without it numbers the other weights in the same way.
        self.gate = RecurrentHead(language_model.WIDTH, values + 1, states=48) if recipe.gate else None
        # Counted in the training text: -log p(word), and log p(word | value) less its mean over the values.
        self.rarity: Tensor
        self.leaning: Tensor
        self.register_buffer("rarity", torch.zeros(vocabulary.first_piece))
        self.register_buffer("leaning", torch.zeros(vocabulary.first_piece, values))

    def gated(self, features: Tensor, sizes: Tensor) -> Tensor:
        """features [B, L, S], sizes [B] -> log p [B, 1 + values]: of having no value, then of each value."""
        assert self.gate and self.language_model
        vectors = F.dropout(self.language_model.embedding(features).detach(), _GATE_DROPOUT, self.training)
        return self.gate(vectors, word_mask(features), sizes).float().log_softmax(1)

    def price(
        self,
        features: Tensor,
        sizes: Tensor,
        source: Tensor,
        target: Tensor,
        before: Tensor,
        tally: Tensor,
        swaps: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Price rewrites by every term of recipe.Prices but those of training only.

        features [B, L, S]; sizes, source, target [B]; before [B, 3], the `profile` of each source sentence;
        tally [B, 3]: edits made, content words lost, -log p_G; swaps [B, 2 * T, S]: replaced words, each
        followed by its replacement, padded. Returns price [B], log p_C(target) [B], and
        profile [B, 3]: language-model loss, unigram loss and length.
        """
        prices, words, mask = self.prices, features[..., 0], word_mask(features)
        class_loss = -self.classifier(features, sizes).gather(1, target[:, None])[:, 0]
        rarity, leaning = self.rarity[words] * mask, self.leaning[words]
        length = mask.float().sum(1)
        loss, wording = rarity.sum(1), torch.zeros_like(length)
        if self.language_model:
            gain = self.language_model(features, target)
            loss = loss - gain
            # Forgiving part of a word's rarity keeps the deletion of rare words from paying.
            rise = loss - before[:, 0] - _FORGIVEN * (rarity.sum(1) - before[:, 1])
            strain = loss / length - before[:, 0] / before[:, 2].clamp(min=1)
            wording = prices.fluency * torch.maximum(rise, _FALL * rise) + prices.strain * strain.relu()
            if prices.contrast:
                wording = wording + prices.contrast * (_CLEAR - gain + self.language_model(features, source)).relu()
            if prices.unlike:
                # Opposites keep the same company, so their vectors are close: "rude" for "friendly", not "bad".
                vectors = F.normalize(self.language_model.embedding(swaps), dim=2)
                likeness = (vectors[:, ::2] * vectors[:, 1::2]).sum(2)
                wording = wording + prices.unlike * ((_ALIKE - likeness).relu() * word_mask(swaps)[:, ::2]).sum(1)
        profile = torch.stack([loss, rarity.sum(1), length], 1)
        leftover = (_of_value(leaning, source) - _of_value(leaning, target) - 1).relu().sum(1)
        uncommon = (rarity > _COMMON) & (words != UNKNOWN)
        repeats = (((words[:, None] == words[..., None]).float().sum(2) > 1) & uncommon).float().sum(1) / 2
        price = (
            prices.class_td * class_loss
            + prices.rejected * (class_loss > -math.log(self.accepted)).float()
            + prices.cnt * tally[:, 1]
            + prices.edit * tally[:, 0]
            + (prices.likelihood - prices.variety * (length > before[:, 2] + 1).float()) * tally[:, 2]
            + prices.shortening * (before[:, 2] - length).relu()
            + wording
            + prices.leftover * leftover
            + prices.repeat * repeats
        )
        return price, -class_loss, profile


def _of_value(leaning: Tensor, value: Tensor) -> Tensor:
    """leaning [B, L, values], value [B] -> [B, L]."""
    return leaning.gather(2, value[:, None, None].expand(-1, leaning.shape[1], 1))[..., 0]
