"""The six losses of Melnyk et al. 2017.

x is a sentence of value i, j is another value, y ~ G(E(x, i), j) is its rewrite, and z ~ G(E(y, j), i) is the
rewrite of that. Each function returns the mean over a batch of B sentences.
"""

from torch import Tensor
from torch.nn import functional as F

from attrx.model.generator import Likelihood


def rec(restoring: Likelihood) -> Tensor:
    """-log p_G(x | E(x, i), i), where the encoder may be given a corrupted x. Reaches E and G."""
    return -restoring.edits.mean()


def cnt(forward: Likelihood, content: Tensor) -> Tensor:
    """-sum over the nouns w of x of log p_G(w is kept | E(x, i), j). content [B, L]. Reaches E and G.

    Each noun is scored at the step whose pointer passes it, which is the paper's correspondence pair.
    """
    return -(forward.kept * content).sum(1).mean()


def class_td(classes_of_y: Tensor, target: Tensor, forward: Likelihood, collaboration: float) -> Tensor:
    """-log p_C(j | y). classes_of_y [B, values] is log p_C, target [B]. Reaches E, G and C."""
    return _through_sample(F.nll_loss(classes_of_y, target), forward, collaboration)


def back_rec(backward: Likelihood, reversible: Tensor) -> Tensor:
    """-log p_G(x | E(y, j), i). reversible [B] is False where G cannot write x. Reaches E and G."""
    return -(backward.edits * reversible).sum() / reversible.sum().clamp(min=1)


def class_btd(classes_of_z: Tensor, source: Tensor, back_transfer: Likelihood, collaboration: float) -> Tensor:
    """-log p_C(i | z). classes_of_z [B, values] is log p_C, source [B]. Reaches E, G and C."""
    return _through_sample(F.nll_loss(classes_of_z, source), back_transfer, collaboration)


def class_od(classes_of_x: Tensor, source: Tensor) -> Tensor:
    """-log p_C(i | x). classes_of_x [B, values] is log p_C, source [B]. Reaches C alone.

    A sentence with no value (source -1) counts equally for every value.
    """
    labelled = -classes_of_x.gather(1, source.clamp(min=0)[:, None])[:, 0]
    return labelled.where(source >= 0, -classes_of_x.mean(1)).mean()


def _through_sample(loss: Tensor, sample: Likelihood, collaboration: float) -> Tensor:
    """`loss` in value, with a gradient on both sides of a discrete sample.

    The sample was the cheapest of several by a price that includes `loss`, so E and G lower the loss by raising
    the sample's likelihood. C gets only a small share of its own gradient, or it learns to agree with anything.
    """
    gradient = collaboration * loss - sample.edits.mean()
    return loss.detach() + (gradient - gradient.detach())
