"""The attentive generator G(H, s).

It holds a pointer into the source and, at each word, chooses to copy it, delete it, insert before it or replace it.
Its state moves only when it edits, so one step scores the whole run of copies up to the next edit, and a sentence
takes as many steps as it has edits, plus one. Copying the end mark stops it.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from attrx.model.encoder import WIDTH
from attrx.model.layers import IMPOSSIBLE, on_rows, pick
from attrx.model.vocabulary import UNWRITABLE
from attrx.text.actions import COPY, DELETE, GUARD_COUNT, INSERT, LOCKED

KINDS = 4


class Edits(NamedTuple):
    """Each [B, T], in source order. A row ends with a COPY at its end mark, and is padded with more of the same."""

    position: Tensor
    kind: Tensor
    word: Tensor  # a class of the vocabulary, or UNWRITABLE where nothing is written

    def take(self, rows: Tensor) -> "Edits":
        return Edits(*(part[rows] for part in self))


class Likelihood(NamedTuple):
    edits: Tensor  # [B], log p of the whole edit sequence
    kept: Tensor  # [B, L], log p of keeping each source word, at the step whose pointer passes it


class Generator(nn.Module):
    def __init__(self, classes: int, values: int) -> None:
        super().__init__()
        self.value = nn.Embedding(values, WIDTH)
        self.kind = nn.Embedding(KINDS, WIDTH)
        self.word = nn.Parameter(0.1 * torch.randn(classes, WIDTH))
        self.word_bias = nn.Parameter(torch.zeros(classes))
        self.edited = nn.Linear(2 * WIDTH, WIDTH)
        self.lstm = nn.LSTM(WIDTH, WIDTH, batch_first=True)
        self.query = nn.Linear(WIDTH, 2 * WIDTH)
        self.combine = nn.Linear(3 * WIDTH, WIDTH)
        self.far_action = nn.Linear(WIDTH, KINDS * 2 * WIDTH)
        self.near_action = nn.Sequential(nn.Linear(3 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, KINDS))
        self.writer = nn.Sequential(nn.Linear(4 * WIDTH, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH))
        forbidden = (torch.arange(GUARD_COUNT)[:, None] >> torch.arange(KINDS)) & 1
        forbidden[:, COPY] = 0
        self.penalty: Tensor
        self.register_buffer("penalty", IMPOSSIBLE * forbidden.float(), persistent=False)

    def forward(self, memory: Tensor, lengths: Tensor, target: Tensor, edits: Edits) -> Likelihood:
        """Score known edits. memory H [B, L, D], lengths [B], target [B]."""
        position, kind, word = edits
        here = pick(memory, position)
        moved = position + (kind != INSERT)
        pointer = F.pad(moved[:, :-1], (1, 0))
        live = F.pad(kind[:, :-1] != COPY, (1, 0), value=True)
        history = F.pad(self._describe(here, kind, word)[:, :-1], (0, 0, 1, 0))
        states, _ = self.lstm(history + self.value(target)[:, None])
        outlook = self._attend(states, memory, lengths, target)
        guards = torch.zeros(memory.shape[:2], dtype=torch.long, device=memory.device)
        actions, next_edit = self._actions(outlook, memory, lengths, guards, pointer)
        total = next_edit.gather(2, (position * KINDS + kind)[..., None])[..., 0]

        writes = kind >= INSERT
        word_scores = self._word_logits(outlook[writes], here[writes], kind[writes]).log_softmax(1)
        total = total.masked_scatter(writes, total[writes] + word_scores.gather(1, word[writes][:, None])[:, 0])

        places = torch.arange(memory.shape[1], device=memory.device)
        passed = (places >= pointer[..., None]) & (places < moved[..., None]) & live[..., None]
        kept = torch.logaddexp(actions[..., COPY], actions[..., INSERT])
        return Likelihood((total * live).sum(1), (kept * passed).sum(1))

    def step(
        self,
        memory: Tensor,
        lengths: Tensor,
        guards: Tensor,
        target: Tensor,
        state: Tensor,
        pointer: Tensor,
        dice: Tensor,
        thrift: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor, Tensor]:
        """Choose the next edit.

        memory [B, L, D]; lengths, target, pointer [B]; guards [B, L]; state [B, 3 * WIDTH], zeros at first;
        dice [B, 3]: a temperature (0 is greedy) and two uniform numbers; thrift [B]: nats in favour of stopping.
        Returns position, kind, word and their log-probability, each [B], then the new state and pointer.
        """
        history, hidden, cell = state.split(WIDTH, 1)
        inputs = (history + self.value(target))[:, None]
        states, (hidden, cell) = self.lstm(inputs, (hidden[None].contiguous(), cell[None].contiguous()))
        outlook = self._attend(states, memory, lengths, target)
        _, next_edit = self._actions(outlook, memory, lengths, guards, pointer[:, None])
        stops = (torch.arange(KINDS, device=memory.device) == COPY).float().repeat(memory.shape[1])
        choice = _draw(next_edit[:, 0] + thrift[:, None] * stops, dice[:, 0], dice[:, 1])
        edit_score = next_edit[:, 0].gather(1, choice[:, None])[:, 0]
        position = choice // KINDS
        kind = choice - position * KINDS
        here = pick(memory, position[:, None])[:, 0]
        nothing = torch.zeros_like(kind), torch.zeros_like(edit_score)
        word, word_score = on_rows(kind >= INSERT, self._write, (outlook[:, 0], here, kind, dice), nothing)
        state = torch.cat([self._describe(here, kind, word).float(), hidden[0].float(), cell[0].float()], 1)
        pointer = position + ((kind != INSERT) & (kind != COPY)).long()
        return position, kind, word, edit_score + word_score, state, pointer

    def _write(self, outlook: Tensor, here: Tensor, kind: Tensor, dice: Tensor) -> tuple[Tensor, Tensor]:
        """outlook [N, WIDTH], here [N, D], kind [N], dice [N, 3] -> a class and its log-probability, each [N]."""
        scores = self._word_logits(outlook, here, kind)[:, UNWRITABLE + 1 :].log_softmax(1)
        word = _draw(scores, dice[:, 0], dice[:, 2])
        return word + UNWRITABLE + 1, scores.gather(1, word[:, None])[:, 0]

    def _describe(self, here: Tensor, kind: Tensor, word: Tensor) -> Tensor:
        """An edit as input to the LSTM. here [..., D], kind and word [...] -> [..., WIDTH]."""
        return self.edited(here) + self.kind(kind) + 3 * F.embedding(word, self.word)

    def _attend(self, states: Tensor, memory: Tensor, lengths: Tensor, target: Tensor) -> Tensor:
        """states [B, T, WIDTH] -> the same shape, having read the source."""
        padding = torch.arange(memory.shape[1], device=memory.device) >= lengths[:, None]
        scores = self.query(states) @ memory.transpose(1, 2) / WIDTH**0.5
        context = scores.masked_fill(padding[:, None], IMPOSSIBLE).softmax(2) @ memory
        return (self.combine(torch.cat([states.to(context.dtype), context], 2)) + self.value(target)[:, None]).tanh()

    def _actions(
        self, outlook: Tensor, memory: Tensor, lengths: Tensor, guards: Tensor, pointer: Tensor
    ) -> tuple[Tensor, Tensor]:
        """outlook [B, T, WIDTH], pointer [B, T] -> two log-probabilities.

        [B, T, L, KINDS]: of each action on a word, once the pointer is there.
        [B, T, L * KINDS]: of each action being the next edit, with everything before it copied.
        """
        batch, steps, width = outlook.shape[0], outlook.shape[1], memory.shape[2]
        places = torch.arange(memory.shape[1], device=memory.device)
        last = lengths[:, None] - 1
        queries = self.far_action(outlook).reshape(batch, steps * KINDS, width)
        far = (queries @ memory.transpose(1, 2)).reshape(batch, steps, KINDS, -1).transpose(2, 3).float() / 4
        near = self.near_action(torch.cat([outlook, pick(memory, torch.minimum(pointer, last))], 2)).float()
        at_end = places == last
        penalty = self.penalty[guards] + at_end[..., None] * self.penalty[LOCKED]
        logits = far + (places == pointer[..., None])[..., None] * near[:, :, None] + penalty[:, None]
        actions = logits.log_softmax(3)

        ahead = (places >= pointer[..., None]) & (places <= last[..., None])
        copied = actions[..., COPY] * ahead
        is_edit = torch.arange(KINDS, device=memory.device) >= DELETE
        possible = ahead[..., None] & (is_edit | at_end[:, None, :, None])
        next_edit = (actions + (copied.cumsum(2) - copied)[..., None]).masked_fill(~possible, IMPOSSIBLE)
        return actions, next_edit.flatten(2)

    def _word_logits(self, outlook: Tensor, here: Tensor, kind: Tensor) -> Tensor:
        """outlook [N, WIDTH], here [N, D], kind [N] -> [N, classes]."""
        hidden = self.writer(torch.cat([outlook, here, self.kind(kind)], 1))
        return F.linear(hidden, self.word, self.word_bias).float()


def _draw(scores: Tensor, temperature: Tensor, uniform: Tensor) -> Tensor:
    """Log-probabilities [B, N], temperature and uniform [B] -> the index drawn [B]."""
    return on_rows(temperature > 0, _sample, (scores, temperature, uniform), (scores.argmax(1),))[0]


def _sample(scores: Tensor, temperature: Tensor, uniform: Tensor) -> tuple[Tensor]:
    """As _draw, at a temperature above 0."""
    ladder = (scores / temperature.clamp(min=0.1)[:, None]).softmax(1).cumsum(1)
    return ((ladder < uniform[:, None].clamp(1e-4, 1 - 1e-4) * ladder[:, -1:]).float().sum(1).long(),)
