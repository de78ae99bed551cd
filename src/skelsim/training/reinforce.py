"""One batch's losses: on given skeletons, or on sampled ones with REINFORCE."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils import parameters_to_vector

from skelsim.nn.network import Network, Policy, fixed_policy
from skelsim.nn.pnet import with_a_skeleton
from skelsim.nn.tensors import ABSENT, Encoded, Inputs, Judgement
from skelsim.training.inputs.examples import Targets
from skelsim.training.losses import length_cost, pos_cost, similarity_loss
from skelsim.training.recipe import PolicySettings

_VARIANCE_DRAWS = 8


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
    drawn = torch.multinomial(log_policy.detach().exp().flatten(0, 1), settings.samples, True)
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
    network: Network, inputs: Inputs, policy: Policy, actions: Tensor, rivals: Sequence[Tensor]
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
                whole if whole is ABSENT else whole.index_put((rows,), some)
                for whole, some in zip(encoded, changed, strict=True)
            )
            return network.judge(inputs, mixed)

    return [judged, *map(under, rivals)]
