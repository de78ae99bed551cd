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
    network: Network, inputs: Inputs, targets: Targets, by_rule: bool, warm_policy: bool = False
) -> tuple[Tensor, Terms]:
    """The loss with no sampling: on the skeletons of the rule λ > 0.5, or on PNet's own.

    warm_policy: with the rule, add PNet's cross-entropy against each word's λ.
    """
    own = network.encoder.policy(inputs)
    policy = own._replace(log_policy=fixed_policy(inputs.prior)) if by_rule else own
    encoded = network.encoder.represent(policy, policy.greedy(), inputs.lengths)
    pair_loss, loss = _losses(network, inputs, encoded, targets, policy.mask)
    if by_rule and warm_policy:
        loss = loss - (policy.log_policy.exp() * own.log_policy).sum(2)[own.mask].mean()
    return loss, {"loss": pair_loss.mean().item()}


def reinforce_step(
    network: Network, inputs: Inputs, targets: Targets, settings: PolicySettings, delta: float
) -> tuple[Tensor, Terms]:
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
    judged = "loss" in settings.rewards
    pair_losses, loss = _scored(network, inputs, targets, policy, actions, rivals if judged else [])
    if judged:
        of_pairs = _excess(pair_losses, settings.baseline)
        excess[: settings.scored_samples] += of_pairs.repeat_interleave(2, 1)

    policy_loss = (excess * log_chance).sum(0).mean()
    if settings.entropy:
        entropy = -(log_policy.exp() * log_policy).sum(2)[mask].mean()
        policy_loss = policy_loss - settings.entropy * entropy
    terms = {"loss": pair_losses[0]} | costs
    return loss + settings.weight * policy_loss, {k: v.mean().item() for k, v in terms.items()}


def _excess(costs: Tensor, baseline: str) -> Tensor:
    """Each sample's cost above its baseline, over the number of samples.

    costs: (samples, batch), and for the baseline "greedy", one more row with that of its actions.
    """
    if baseline == "greedy":
        return (costs[:-1] - costs[-1]) / (len(costs) - 1)
    if baseline == "others":
        return (costs - costs.mean(0)) / (len(costs) - 1)
    return costs / len(costs)


def _scored(
    network: Network,
    inputs: Inputs,
    targets: Targets,
    policy: Policy,
    actions: Tensor,
    rivals: list[Tensor],
) -> tuple[Tensor, Tensor]:
    """Each pair's loss under the actions and under each rival's, (1 + rivals, pairs), and the
    actions' whole loss. A rival meets the same random draws, and only its other rows are encoded.
    """
    changes = {}
    for number, rival in enumerate(rivals, 1):
        if len(rows := (actions != rival).any(1).nonzero()[:, 0]):
            with _rehearsal(actions):
                part = Policy(*(tensor[rows] for tensor in policy))
                changes[number] = (
                    rows,
                    network.encoder.represent(part, rival[rows], inputs.lengths[rows]),
                )
    encoded = network.encoder.represent(policy, actions, inputs.lengths)
    rival_losses = {}
    for number, (rows, changed) in changes.items():
        with _rehearsal(actions):
            mixed = Encoded._make(
                whole if whole is ABSENT else whole.index_put((rows,), some)
                for whole, some in zip(encoded, changed, strict=True)
            )
            rival_losses[number] = similarity_loss(network.judge(inputs, mixed), targets)
    pair_loss, loss = _losses(network, inputs, encoded, targets, policy.mask)
    each = [rival_losses.get(number, pair_loss.detach()) for number in range(1 + len(rivals))]
    return torch.stack(each), loss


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
