"""Sample rewrites, price them and keep the cheapest, all in tensors. K is the number of samples a sentence."""

from typing import NamedTuple

import torch
from torch import Tensor

from attrx.model.dice import temperatures
from attrx.model.encoder import WIDTH
from attrx.model.generator import Edits
from attrx.model.network import Network
from attrx.plugin import Attribute
from attrx.text.actions import COPY, DELETE, INSERT, REPLACE, restricted
from attrx.training.lexicon import Batch, Lexicon

_CHANCE = 1.0  # uses of a word in a batch that show nothing
_FINALISTS = 3  # the way back is the dearest term to compute, so only this many samples are priced by it


class Rewrites(NamedTuple):
    ids: Tensor  # [B, L']
    edits: Edits
    back: Edits
    price: Tensor  # [B]
    confidence: Tensor  # [B], p_C(target)


def lengths_of(ids: Tensor) -> Tensor:
    """ids [B, L] -> [B]."""
    return (ids != 0).sum(1)


class Search:
    def __init__(self, network: Network, lexicon: Lexicon, attribute: Attribute, most_edits: int) -> None:
        self.network, self.lexicon, self.most_edits, self.rules = network, lexicon, most_edits, attribute.rules
        self.guards = torch.stack([restricted(lexicon.guards, attribute.rules.only.get(v)) for v in attribute.values])

    def sample(self, ids: Tensor, memory: Tensor, target: Tensor, count: int) -> tuple[Edits, Tensor]:
        """ids [B, L], memory [B, L, D], target [B] -> edits [B * K, T] and their log p [B * K]. The first is greedy."""
        device = ids.device
        origin = torch.arange(len(ids), device=device).repeat_interleave(count)
        lengths, guards = lengths_of(ids), self.guards[target[:, None], ids]
        dice = torch.rand(self.most_edits, len(origin), 3, device=device)
        dice[..., 0] = torch.tensor(temperatures(count, self.rules.heat), device=device).repeat(len(ids))
        steps = torch.zeros(3, len(origin), self.most_edits + 1, dtype=torch.long, device=device)
        steps[0] = lengths[origin, None] - 1
        score = torch.zeros(len(origin), device=device)

        live = torch.arange(len(origin), device=device)
        going = torch.ones_like(live, dtype=torch.bool)
        state, pointer = torch.zeros(len(origin), 3 * WIDTH, device=device), torch.zeros_like(live)
        for step in range(self.most_edits):
            own, no_thrift = origin[live], torch.zeros(len(live), device=device)
            position, kind, word, log_p, state, pointer = self.network.generator.step(
                memory[own], lengths[own], guards[own], target[own], state, pointer, dice[step, live], no_thrift
            )
            steps[:, live, step] = torch.where(going, torch.stack([position, kind, word]), steps[:, live, step])
            score[live] += log_p * going
            going &= kind != COPY
            if device.type == "cpu":  # on a GPU, finding the finished rows would cost a sync
                live, state, pointer, going = live[going], state[going], pointer[going], going[going]
                if not len(live):
                    break
        return Edits(*steps), score

    def cheapest(self, batch: Batch, memory: Tensor, target: Tensor, count: int, fully_priced: bool) -> Rewrites:
        """memory [B, L, D] is E(x, i); target [B]. `fully_priced` adds the terms that only training has."""
        size, device = len(batch.ids), batch.ids.device
        edits, score = self.sample(batch.ids, memory, target, count)
        origin = torch.arange(size, device=device).repeat_interleave(count)
        edits, transformed = self.lexicon.by_transform(batch.ids[origin], edits)
        ids, back = self.lexicon.apply(batch.ids[origin], edits)
        grid = ids.view(size, count, 1, -1)
        repeated = (grid == grid.transpose(1, 2)).all(3).tril(-1).any(2).flatten()
        distinct = (~repeated).nonzero()[:, 0]

        removes = (edits.kind == DELETE) | (edits.kind == REPLACE)
        lost = (batch.content[origin].gather(1, edits.position) & removes).sum(1)
        made = (edits.kind != COPY).sum(1) - (1 - self.rules.transform_cost) * transformed.sum(1)
        tally = torch.stack([made, lost, -score], 1).float()
        swaps = torch.stack([batch.ids[origin].gather(1, edits.position), ids.gather(1, back.position)], 2)
        swaps = (swaps * ((edits.kind == REPLACE) & ~transformed)[..., None]).flatten(1)
        nothing = torch.zeros(size, 3, device=device)
        _, _, before = self._price(batch.ids, batch.source, batch.source, nothing, nothing, swaps[::count])
        price, log_confidence = torch.full_like(score, torch.inf), torch.zeros_like(score)
        own = origin[distinct]
        price[distinct], log_confidence[distinct], _ = self._price(
            ids[distinct], batch.source[own], target[own], before[own], tally[distinct], swaps[distinct]
        )

        prices = self.network.prices
        if fully_priced and (prices.overuse or prices.appending):
            written = ids.gather(1, back.position) * ((edits.kind >= INSERT) & ~transformed)
            appended = (edits.kind == INSERT) & (edits.position == lengths_of(batch.ids)[origin, None] - 1)
            overuse = self._overuse(written.view(size, count, -1), batch, target)
            price = price + prices.overuse * overuse + prices.appending * appended.sum(1)

        first = torch.arange(size, device=device) * count
        if fully_priced and prices.back_rec:
            cheap = price.view(size, count).topk(min(_FINALISTS, count), largest=False)
            finalists = (cheap.indices + first[:, None])[cheap.values.isfinite()]
            own = origin[finalists]
            way_back = self._way_back(ids[finalists], target[own], batch.source[own], back.take(finalists))
            priced = price[finalists] - prices.back_rec * way_back
            price = torch.full_like(price, torch.inf).index_put((finalists,), priced)
        best = price.view(size, count).argmin(1) + first
        return Rewrites(
            _trimmed(ids[best]),
            _trimmed_edits(edits.take(best)),
            _trimmed_edits(back.take(best)),
            price[best],
            log_confidence[best].exp(),
        )

    def _price(
        self, ids: Tensor, source: Tensor, target: Tensor, before: Tensor, tally: Tensor, swaps: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        ids, features = _trimmed(ids), self.lexicon.features
        return self.network.price(
            features[ids], self.lexicon.sizes(ids), source, target, before, tally, features[swaps]
        )

    def _overuse(self, written: Tensor, batch: Batch, target: Tensor) -> Tensor:
        """written [B, K, T], ids or 0; target [B] -> nats [B * K].

        Any critic has a phrase that pleases it anywhere. Such a phrase shows itself in the batch's greedy rewrites.
        """
        network, words = self.network, self.lexicon.features[written, 0]
        value = target[:, None, None].expand_as(words)
        uses = torch.zeros_like(network.leaning)
        uses.index_put_((words[:, 0], value[:, 0]), (written[:, 0] != 0).float(), accumulate=True)
        size = ((target[:, None] == target) * lengths_of(batch.ids)).sum(1)[:, None, None]
        expected = size * (network.leaning.log_softmax(1)[words, value] - network.rarity[words]).exp() * len(uses.T)
        return ((uses[words, value] + _CHANCE) / (expected + 2 * _CHANCE)).log().relu().sum(2).flatten()

    def _way_back(self, ids: Tensor, value: Tensor, source: Tensor, back: Edits) -> Tensor:
        """log p_G(x | E(y, j), i), [N]."""
        ids = _trimmed(ids)
        memory = self.network.encoder(self.lexicon.features[ids], value)
        return self.network.generator(memory, lengths_of(ids), source, _trimmed_edits(back)).edits


def _trimmed(ids: Tensor) -> Tensor:
    return ids[:, : int(lengths_of(ids).max())]


def _trimmed_edits(edits: Edits) -> Edits:
    steps = int((edits.kind != COPY).sum(1).max()) + 1
    return Edits(*(part[:, :steps] for part in edits))
