"""Each batched network against a slow, literal version of the paper's equations."""

import pytest
import torch
from torch.testing import assert_close

from skelsim.nn.lstm import Lstm
from skelsim.nn.pnet import PNet, with_a_skeleton
from skelsim.nn.scm import Manhattan, Scm
from skelsim.nn.srm import Parallel
from skelsim.nn.tensors import Encoded

INPUTS = 5


def lstm(cell, words):
    h, c, states = cell.mean_state, torch.zeros(cell.width), []
    for word in words:
        i, f, g, o = (cell.input_weight @ word + cell.state_weight @ h + cell.bias).chunk(4)
        c = f.sigmoid() * c + i.sigmoid() * g.tanh()
        h = o.sigmoid() * c.tanh()
        states.append(h)
    return states


def bilstm(cells, words):
    back = lstm(cells.back, words[::-1])[::-1]
    return [torch.cat(pair) for pair in zip(lstm(cells.ahead, words), back, strict=True)]


def bilstm_summary(cells, words):
    return torch.cat([lstm(cells.ahead, words)[-1], lstm(cells.back, words[::-1])[-1]])


def att(layer, states):
    o = torch.stack(states, 1)
    alpha = (layer.w @ o.tanh()).softmax(0)
    return (o @ alpha).tanh()


def bilstm_encoder(net, words, _=None):
    return att(net.attention, bilstm(net.lstm, words))


def cc_lstm(net, words, skeleton):
    contexts = []
    for i in range(len(words)):
        first = max((s for s in skeleton if s < i), default=0)
        last = min((s for s in skeleton if s > i), default=len(words) - 1)
        before, after = lstm(net.before, words[first : i + 1]), lstm(net.after, words[i : last + 1])
        contexts.append(torch.cat([before[-1], after[-1]]))
    return bilstm_encoder(net.sentence, contexts)


def as_lstm(net, words, skeleton):
    slots = []
    for i in skeleton:
        first = max((s + 1 for s in skeleton if s < i), default=0)
        end = min((s for s in skeleton if s > i), default=len(words))
        halves = [bilstm_summary(net.modifiers, w) for w in (words[first : i + 1], words[i:end])]
        slots.append(att(net.attention, halves))
    return bilstm_encoder(net.sentence, slots)


LITERAL = {
    "as-lstm": as_lstm,
    "cc-lstm": cc_lstm,
    "bilstm": bilstm_encoder,
    "lstm": lambda net, words, _: lstm(net.lstm, words)[-1],
}


def random_batch(seed):
    torch.manual_seed(seed)
    lengths = torch.tensor([9, 1, 4, 7, 9, 2])
    skeleton = (torch.rand(6, 9) < 0.15 * (seed + 1)) & (torch.arange(9) < lengths[:, None])
    skeleton[torch.arange(6), torch.randint(100, (6,)) % lengths] = True
    return torch.randn(6, 9, INPUTS), skeleton, lengths


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("kind", LITERAL)
def test_parallel_encoders_follow_their_equations(kind, seed):
    x, skeleton, lengths = random_batch(seed)
    srm = Parallel(kind, INPUTS, (12, 8), noise=0.5)
    srm(x, skeleton, lengths)  # Leaves a mean initial state that is not zero.
    batched, _ = srm.eval()(x, skeleton, lengths)
    for row, length in enumerate(lengths):
        words, chosen = list(x[row, :length]), skeleton[row].nonzero()[:, 0].tolist()
        literal = torch.cat([LITERAL[kind](net, words, chosen) for net in srm.networks])
        assert_close(batched[row], literal, atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize(("longest", "frozen"), [(9, False), (1, False), (9, True)])
@pytest.mark.parametrize("kind", LITERAL)
def test_wide_networks_have_the_values_and_gradients_of_their_equations(kind, longest, frozen):
    x, skeleton, lengths = random_batch(1)
    x[4, :7], skeleton[4, :7] = x[0, :7], skeleton[0, :7]
    skeleton[4, 8] = True
    x, lengths = x[:, :longest].requires_grad_(not frozen), lengths.clamp(max=longest)
    skeleton = skeleton[:, :longest] | (longest == 1)
    srm = Parallel(kind, INPUTS, (200,), noise=0.5)
    srm(x, skeleton, lengths)
    batched, _ = srm.eval()(x, skeleton, lengths)
    rows = [(list(x[i, :n]), skeleton[i].nonzero()[:, 0].tolist()) for i, n in enumerate(lengths)]
    literal = torch.stack([LITERAL[kind](srm.networks[0], *row) for row in rows])
    assert_close(batched, literal, atol=1e-5, rtol=1e-4)
    weights, outer = [*srm.parameters(), *([] if frozen else [x])], torch.randn_like(literal)
    found, wanted = (torch.autograd.grad(y, weights, outer) for y in (batched, literal))
    assert_close(found, wanted, atol=1e-4, rtol=1e-3)


def test_the_policy_is_a_sigmoid_of_the_state():
    x, _, lengths = random_batch(0)
    pnet = PNet(INPUTS, 6, actions=2, noise=0).eval()
    _, log_policy = pnet(x, lengths)
    for t, state in enumerate(bilstm(pnet.lstm, list(x[2, :4]))):
        assert_close(log_policy[2, t, 1].exp(), pnet.output(state).sigmoid()[0])


def test_the_likeliest_word_becomes_the_skeleton_when_none_is_chosen():
    chance = torch.tensor([[0.1, 0.4, 0.2, 0.9], [0.1, 0.4, 0.2, 0.3]])
    log_policy = torch.stack([1 - chance, chance], 2).log()
    mask = torch.tensor([[True, True, True, False], [True] * 4])
    actions = with_a_skeleton(torch.tensor([[0, 0, 0, 1], [0, 0, 1, 0]]), log_policy, mask)
    assert actions.tolist() == [[0, 1, 0, 0], [0, 0, 1, 0]]


def test_scm_gives_the_expected_level():
    torch.manual_seed(0)
    scm, (left, right) = Scm(4, 3, levels=5), torch.randn(2, 4)
    times, plus = scm.hidden.weight.chunk(2, 1)
    hidden = (times @ (left * right) + plus @ (left - right).abs() + scm.hidden.bias).sigmoid()
    level = torch.tensor([1.0, 2, 3, 4, 5]) @ scm.output(hidden).softmax(0)
    assert_close(1 + 4 * scm(None, Encoded(None, torch.stack([left, right]))).score[0], level)


def test_scms_dropout_leaves_the_product_as_large_on_average_as_in_use():
    torch.manual_seed(0)
    scm, seen = Scm(4, 3, levels=5, dropout=0.5), []
    scm.hidden.register_forward_pre_hook(lambda _, inputs: seen.extend(inputs))
    scm(None, Encoded(None, torch.full((4000, 4), 0.5)))
    products = seen[0][:, :4]
    assert products.min() == 0
    assert products.mean().item() == pytest.approx(0.25, abs=0.01)


@pytest.mark.parametrize(("kind", "gates"), [("as-lstm", 8), ("cc-lstm", 4), ("bilstm", 0)])
def test_the_window_forget_bias_reaches_only_the_forget_gates_of_windows(kind, gates):
    srm = Parallel(kind, INPUTS, (8,), noise=0)
    before = {name: weight.clone() for name, weight in srm.named_parameters()}
    srm.set_window_forget_bias(3)
    changed = {name: before[name][w != before[name]] for name, w in srm.named_parameters()}
    assert torch.cat(list(changed.values())).tolist() == [1] * gates
    assert not any(len(old) for name, old in changed.items() if "sentence" in name)


def test_malstm_is_exp_of_the_negative_manhattan_distance():
    score = Manhattan()(None, Encoded(None, torch.tensor([[0.5, 0.0], [0.0, 0.5]]))).score
    assert score.item() == pytest.approx(0.36788, abs=1e-5)


def test_the_stored_initial_state_is_the_mean_of_the_draws():
    cell = Lstm(INPUTS, 3, noise=1.0)
    torch.manual_seed(0)
    for rows in (2, 5):
        cell(torch.zeros(rows, 1, INPUTS))
    torch.manual_seed(0)
    assert_close(cell.mean_state, (torch.randn(3) + torch.randn(3)) / 2)
