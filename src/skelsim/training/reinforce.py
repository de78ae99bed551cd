"""One batch's losses: on given skeletons, or on sampled ones with REINFORCE."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor

from skelsim.nn.alignment import Tensors
from skelsim.nn.network import Network, Reading, fixed_policy
from skelsim.nn.pnet import with_a_skeleton
from skelsim.training.losses import kind_loss, similarity_loss
from skelsim.training.recipe import PolicySettings
from skelsim.training.rewards import length_cost, pos_cost

Terms = dict[str, float]


def supervised_step(network: Network, batch: Tensors, by_rule: bool) -> tuple[Tensor, Terms]:
    """The loss with no sampling: on the skeletons of the rule λ > 0.5, or on PNet's own."""
    reading = network.encoder.read(batch)
    if by_rule:
        reading = reading._replace(log_policy=fixed_policy(batch["prior"]))
    encoded = network.encoder.represent(reading, reading.greedy(), batch["lengths"])
    pair_loss, loss = _losses(network, batch, reading, encoded)
    return loss, {"loss": pair_loss.mean().item()}


def reinforce_step(
    network: Network, batch: Tensors, policy: PolicySettings, delta: float
) -> tuple[Tensor, Terms]:
    """Sample, reward, baseline, update: PNet minimises Rpos + Reward_L + KL (eq. 4).

    Rpos and Reward_L need no network, so each is taken over many samples, with the others' mean as
    the baseline. The KL is taken on the first sample, against that of the greedy actions.
    """
    reading = network.encoder.read(batch)
    mask, log_policy = reading.mask, reading.log_policy
    drawn = torch.multinomial(log_policy.detach().exp().flatten(0, 1), policy.samples, True)
    drawn = drawn.T.view(policy.samples, *mask.shape)
    log_chance = (log_policy.permute(2, 0, 1).gather(0, drawn) * mask).sum(2)

    skeleton = (drawn > 0).float() * mask
    costs = {
        "pos": pos_cost(skeleton, batch["prior"], mask, delta),
        "length": length_cost(skeleton.sum(2), batch["lengths"].float(), policy),
    }
    cost = sum((costs[name] for name in costs if name in policy.rewards), 0 * costs["pos"])
    excess = (cost - cost.mean(0)) / (policy.samples - 1)

    actions = with_a_skeleton(drawn[0], log_policy, mask)
    # The baseline differs only in the rows whose actions do, and meets the same random draws.
    likeliest = reading.greedy()
    rows = (actions != likeliest).any(1).nonzero()[:, 0]
    judged = "loss" in policy.rewards and len(rows) > 0
    if judged:
        with _rehearsal(mask):
            part = Reading(*(tensor[rows] for tensor in reading))
            greedy = network.encoder.represent(part, likeliest[rows], batch["lengths"][rows])
    encoded = network.encoder.represent(reading, actions, batch["lengths"])
    if judged:
        with _rehearsal(mask):
            mixed = {name: encoded[name].index_put((rows,), greedy[name]) for name in encoded}
            baseline = similarity_loss(network.compare(batch, mixed), batch)
    pair_loss, loss = _losses(network, batch, reading, encoded)
    if judged:
        excess[0] += (pair_loss.detach() - baseline).repeat_interleave(2)

    terms = {"loss": pair_loss} | costs
    policy_loss = (excess * log_chance).sum(0).mean()
    return loss + policy.weight * policy_loss, {k: v.mean().item() for k, v in terms.items()}


@contextmanager
def _rehearsal(like: Tensor) -> Iterator[None]:
    """No gradients, and the random draws made here come again afterwards."""
    with torch.no_grad(), torch.random.fork_rng([like.device] if like.is_cuda else []):
        yield


def _losses(
    network: Network, batch: Tensors, reading: Reading, encoded: Tensors
) -> tuple[Tensor, Tensor]:
    """Each pair's similarity loss, and the whole supervised loss."""
    outputs = network.compare(batch, encoded)
    pair_loss = similarity_loss(outputs, batch)
    kinds = kind_loss(outputs["kinds"], batch, reading.mask) if "kinds" in outputs else 0
    return pair_loss, pair_loss.mean() + kinds
