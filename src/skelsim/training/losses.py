"""What training minimises: each term, and a batch's sum on given skeletons or with REINFORCE.

The rewards grow as things get worse, so they are costs too.
"""

from functools import partial
from typing import NamedTuple

import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn import functional
from torch.nn.utils import parameters_to_vector

from skelsim.nn.network import Network, Policy, fixed_policy
from skelsim.nn.pnet import with_a_skeleton
from skelsim.nn.relations import entailment_logits
from skelsim.nn.tensors import Encoded, Inputs, Judgement
from skelsim.training.inputs.examples import Targets
from skelsim.training.recipe import PolicySettings

_INSIDE_THE_BAND = 0.3
_SCORE_WEIGHT = 8.0
# Leaving the cosine costs a little, so the score does that only where it gains by it. That keeps
# it sound on domains that training does not cover.
_GATE_COST = 0.05
_ENTAILMENT_WEIGHT = 0.8
_VARIANCE_DRAWS = 8


def pos_cost(skeleton: Tensor, prior: Tensor, mask: Tensor, delta: float) -> Tensor:
    """Rpos (eq. 2): how far the actions stray from each tag's skeleton rate, λ.

    skeleton: (..., batch, words), 0 or 1; prior, mask: (batch, words). Returns (..., batch).
    """
    return delta * ((skeleton - prior).abs() * mask).sum(-1) / mask.sum(-1)


def length_curve(length: ArrayLike, settings: PolicySettings) -> tuple[Tensor, Tensor, Tensor]:
    """Eq. 3's count of skeleton words among n, ln(α n²) + β n, and the band's two edges."""
    n = length if isinstance(length, Tensor) else torch.tensor(length)
    low, high = (slope * n + intercept for slope, intercept in (settings.low, settings.high))
    return (settings.alpha * n**2).log() + settings.beta * n, low, high


def length_cost(count: Tensor, length: Tensor, settings: PolicySettings) -> Tensor:
    """Reward_L (eq. 3): how far the number of skeleton words is from the curve.

    count: (..., batch); length: (batch,). Returns (..., batch).
    """
    usual, low, high = length_curve(length, settings)
    miss = (count - usual).abs()
    return torch.where((low <= count) & (count <= high), _INSIDE_THE_BAND * miss, miss)


def sparse_target(score: Tensor, levels: int) -> Tensor:
    """The distribution over the two nearest levels whose mean is `score` (Tai et al. 2015).

    score: (pairs,), from 0 to 1. Returns (pairs, levels).
    """
    level = torch.arange(levels, device=score.device)
    return (1 - (score[:, None] * (levels - 1) - level).abs()).clamp(min=0)


def similarity_loss(judged: Judgement, targets: Targets) -> Tensor:
    """Each pair's KL to its sparse target (eq. 23), plus the losses of its other heads.

    MaLSTM has no levels, and takes the squared error. Unknown targets cost nothing.
    """
    known, score = ~targets.score.isnan(), targets.score.nan_to_num()
    if not len(judged.levels):
        return known * (judged.score - score) ** 2
    target = sparse_target(score, judged.levels.shape[1])
    loss = known * functional.kl_div(judged.levels, target, reduction="none").sum(1)
    if not len(judged.gate):
        return loss
    loss = loss + known * (_SCORE_WEIGHT * (judged.score - score) ** 2 + _GATE_COST * judged.gate)
    return loss + verdict_loss(judged, targets)


def verdict_loss(judged: Judgement, targets: Targets) -> Tensor:
    """Each pair's cross-entropies of `same`, of entailment each way and of contradiction."""
    entails = entailment_logits(judged)
    return (
        _ENTAILMENT_WEIGHT * _cross_entropy(entails, targets.entails).sum(1)
        + _cross_entropy(entails.amin(1), targets.same)
        + _ENTAILMENT_WEIGHT * _cross_entropy(judged.contradicts, targets.contradicts)
    )


class Step(NamedTuple):
    """A batch's loss, the means of its terms for the log, and the answers that it rests on."""

    loss: Tensor
    terms: dict[str, float]
    judged: Judgement


def supervised_step(
    network: Network, inputs: Inputs, targets: Targets, by_rule: bool, warm_policy: bool = False
) -> Step:
    """The loss with no sampling: on the skeletons of the rule λ > 0.5, or on PNet's own.

    warm_policy: with the rule, add PNet's cross-entropy against each word's λ.
    """
    own = network.encoder.policy(inputs)
    policy = own._replace(log_policy=fixed_policy(inputs.prior)) if by_rule else own
    encoded = network.encoder.represent(policy, policy.greedy(), inputs.lengths)
    judged = network.judge(inputs, encoded)
    loss = similarity_loss(judged, targets).mean()
    terms = {"loss": loss.item()}
    if by_rule and warm_policy:
        loss = loss - (policy.log_policy.exp() * own.log_policy).sum(2)[own.mask].mean()
    return Step(loss, terms, judged)


def reinforce_step(
    network: Network, inputs: Inputs, targets: Targets, settings: PolicySettings, delta: float
) -> Step:
    """Sample, reward, baseline, update: PNet minimises Rpos + Reward_L + KL (eq. 4).

    Rpos and Reward_L need no network, so each is taken over all the samples, with the others' mean
    as the baseline. The KL is taken on the scored samples. SRM and SCM learn from the first.
    """
    policy = network.encoder.policy(inputs)
    mask, log_policy = policy.mask, policy.log_policy
    chances = log_policy.detach().exp().nan_to_num(1)  # A run that diverges keeps its best epoch.
    drawn = torch.multinomial(chances.flatten(0, 1), settings.samples, True)
    drawn = drawn.T.view(settings.samples, *mask.shape)
    log_chance = (log_policy.permute(2, 0, 1).gather(0, drawn) * mask).sum(2)

    skeleton = (drawn > 0).float() * mask
    costs = {
        "pos": pos_cost(skeleton, inputs.prior, mask, delta),
        "length": length_cost(skeleton.sum(2), inputs.lengths.float(), settings),
    }
    cost = sum((costs[name] for name in costs if name in settings.rewards), 0 * costs["pos"])
    excess = _excess(cost, "none" if settings.baseline == "none" else "others")

    actions, *rivals = with_a_skeleton(drawn[: settings.scored_samples], log_policy, mask)
    if settings.baseline == "greedy":
        rivals.append(policy.greedy())
    rivals = rivals if "loss" in settings.rewards else []
    judged, *others = _judged(network, inputs, policy, actions, rivals)
    pair_losses = torch.stack([similarity_loss(each, targets) for each in (judged, *others)])
    if "loss" in settings.rewards:
        of_pairs = _excess(pair_losses.detach(), settings.baseline)
        excess[: settings.scored_samples] += of_pairs.repeat_interleave(2, 1)

    policy_loss = (excess * log_chance).sum(0).mean()
    if settings.entropy:
        entropy = -(log_policy.exp() * log_policy).sum(2)[mask].mean()
        policy_loss = policy_loss - settings.entropy * entropy
    loss = pair_losses[0].mean() + settings.weight * policy_loss
    terms = {"loss": pair_losses[0]} | costs
    return Step(loss, {name: term.mean().item() for name, term in terms.items()}, judged)


def gradient_variance(
    network: Network, batches: list[tuple[Inputs, Targets]], settings: PolicySettings, delta: float
) -> float:
    """The variance of PNet's gradient over draws of the actions: summed over its weights, and
    averaged over the batches. Dropout is off, so nothing else varies.
    """
    torch.manual_seed(0)
    weights, total = list(network.eval().get_submodule("encoder.pnet").parameters()), 0.0
    for batch in batches:
        steps = (reinforce_step(network, *batch, settings, delta) for _ in range(_VARIANCE_DRAWS))
        gradients = [parameters_to_vector(torch.autograd.grad(s.loss, weights)) for s in steps]
        total += torch.stack(gradients).var(0).sum().item()
    return total / len(batches)


def _cross_entropy(logits: Tensor, target: Tensor) -> Tensor:
    known, target = ~target.isnan(), target.nan_to_num()
    return known * functional.binary_cross_entropy_with_logits(logits, target, reduction="none")


def _excess(costs: Tensor, baseline: str) -> Tensor:
    """Each sample's cost above its baseline, over the number of samples.

    costs: (samples, batch), and for the baseline "greedy", one more row with that of its actions.
    """
    if baseline == "greedy":
        return (costs[:-1] - costs[-1]) / (len(costs) - 1)
    if baseline == "others":
        return (costs - costs.mean(0)) / (len(costs) - 1)
    return costs / len(costs)


def _judged(
    network: Network, inputs: Inputs, policy: Policy, actions: Tensor, rivals: list[Tensor]
) -> list[Judgement]:
    """The answers under the actions, and under each rival's. A rival meets the same random draws,
    and only its other rows are encoded.
    """
    same_draws = partial(torch.random.fork_rng, [actions.device] if actions.is_cuda else [])
    with same_draws():
        encoded = network.encoder.represent(policy, actions, inputs.lengths)
        judged = network.judge(inputs, encoded)

    def under(rival: Tensor) -> Judgement:
        if not len(rows := (actions != rival).any(1).nonzero()[:, 0]):
            return judged
        with same_draws(), torch.no_grad():
            part = Policy._make(tensor[rows] for tensor in policy)
            changed = network.encoder.represent(part, rival[rows], inputs.lengths[rows])
            mixed = Encoded._make(
                whole.index_put((rows,), some) if len(whole) else whole
                for whole, some in zip(encoded, changed, strict=True)
            )
            return network.judge(inputs, mixed)

    return [judged, *map(under, rivals)]
