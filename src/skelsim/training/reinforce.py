"""One batch's losses: on given skeletons, or on sampled ones with REINFORCE."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor

from skelsim.nn.network import Network, Policy, fixed_policy
from skelsim.nn.pnet import with_a_skeleton
from skelsim.nn.tensors import ABSENT, Encoded, Inputs
from skelsim.training.inputs.examples import Targets
from skelsim.training.losses import kind_loss, similarity_loss
from skelsim.training.recipe import PolicySettings
from skelsim.training.rewards import length_cost, pos_cost

Terms = dict[str, float]


def supervised_step(
    network: Network, inputs: Inputs, targets: Targets, by_rule: bool
) -> tuple[Tensor, Terms]:
    """The loss with no sampling: on the skeletons of the rule λ > 0.5, or on PNet's own."""
    policy = network.encoder.policy(inputs)
    if by_rule:
        policy = policy._replace(log_policy=fixed_policy(inputs.prior))
    encoded = network.encoder.represent(policy, policy.greedy(), inputs.lengths)
    pair_loss, loss = _losses(network, inputs, encoded, targets, policy.mask)
    return loss, {"loss": pair_loss.mean().item()}


def reinforce_step(
    network: Network, inputs: Inputs, targets: Targets, settings: PolicySettings, delta: float
) -> tuple[Tensor, Terms]:
    """Sample, reward, baseline, update: PNet minimises Rpos + Reward_L + KL (eq. 4).

    Rpos and Reward_L need no network, so each is taken over many samples, with the others' mean as
    the baseline. The KL is taken on the first sample, against that of the greedy actions.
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
    excess = (cost - cost.mean(0)) / (settings.samples - 1)

    actions = with_a_skeleton(drawn[0], log_policy, mask)
    # The baseline differs only in the rows whose actions do, and meets the same random draws.
    likeliest = policy.greedy()
    rows = (actions != likeliest).any(1).nonzero()[:, 0]
    judged = "loss" in settings.rewards and len(rows) > 0
    if judged:
        with _rehearsal(mask):
            part = Policy(*(tensor[rows] for tensor in policy))
            greedy = network.encoder.represent(part, likeliest[rows], inputs.lengths[rows])
    encoded = network.encoder.represent(policy, actions, inputs.lengths)
    if judged:
        with _rehearsal(mask):
            mixed = Encoded._make(
                whole if whole is ABSENT else whole.index_put((rows,), some)
                for whole, some in zip(encoded, greedy, strict=True)
            )
            baseline = similarity_loss(network.judge(inputs, mixed), targets)
    pair_loss, loss = _losses(network, inputs, encoded, targets, mask)
    if judged:
        excess[0] += (pair_loss.detach() - baseline).repeat_interleave(2)

    terms = {"loss": pair_loss} | costs
    policy_loss = (excess * log_chance).sum(0).mean()
    return loss + settings.weight * policy_loss, {k: v.mean().item() for k, v in terms.items()}


@contextmanager
def _rehearsal(like: Tensor) -> Iterator[None]:
    """No gradients, and the random draws made here come again afterwards."""
    with torch.no_grad(), torch.random.fork_rng([like.device] if like.is_cuda else []):
        yield


def _losses(
    network: Network, inputs: Inputs, encoded: Encoded, targets: Targets, mask: Tensor
) -> tuple[Tensor, Tensor]:
    """Each pair's similarity loss, and the whole supervised loss."""
    judged = network.judge(inputs, encoded)
    pair_loss = similarity_loss(judged, targets)
    kinds = 0 if judged.kinds is ABSENT else kind_loss(judged.kinds, targets, mask)
    return pair_loss, pair_loss.mean() + kinds
