"""The alignment and its SCM, against versions that go word by word."""

from math import tanh

import pytest
import torch
from torch.nn.functional import normalize, one_hot
from torch.testing import assert_close

from skelsim.config import Doubt, ModelConfig, NetworkConfig, ScoreConfig
from skelsim.nn.alignment import Alignment
from skelsim.nn.arbiter import Arbiter
from skelsim.nn.relations import RelationScm, _with_careful_rise, entailment_logits
from skelsim.nn.tensors import Encoded, Inputs, Judgement
from skelsim.runtime.clues import CLUES

STATIC, WIDTH, SENTENCE = 5, 6, 4
LENGTHS = [4, 2, 1, 5]


def random_pairs(seed):
    torch.manual_seed(seed)
    shape = len(LENGTHS), max(LENGTHS)
    mask = torch.arange(shape[1]) < torch.tensor(LENGTHS)[:, None]
    vectors = torch.cat([normalize(torch.randn(*shape, STATIC), dim=2), torch.rand(*shape, 2)], 2)
    inputs = Inputs(
        vectors=vectors * mask[..., None],
        lengths=torch.tensor(LENGTHS),
        spelling=normalize(torch.randn(*shape, 3), dim=2) * mask[..., None],
        ids=torch.randint(1, 4, shape) * mask,
        values=torch.randint(3, shape) * mask,
        cosines=torch.rand(len(LENGTHS) // 2, 1),
        clues=torch.randint(2, (*shape, CLUES)).float() * mask[..., None],
    )
    return inputs, Encoded(None, torch.randn(len(LENGTHS), SENTENCE), torch.randn(*shape, WIDTH))


def randomised(module):
    for weight in module.parameters():
        if not weight.any():
            torch.nn.init.normal_(weight, std=0.3)
    return module.eval()


def channels(inputs, side, i, j):
    """How alike word i of the side and word j of the other side are, in four respects."""
    other = side ^ 1

    def exact(i, j):
        return float(inputs.ids[side, i] == inputs.ids[other, j])

    def static(i, j):
        if not (0 <= i < LENGTHS[side] and 0 <= j < LENGTHS[other]):
            return 0.0
        cosine = inputs.vectors[side, i, :STATIC] @ inputs.vectors[other, j, :STATIC]
        return max(cosine.item(), exact(i, j))

    spelling = max((inputs.spelling[side, i] @ inputs.spelling[other, j]).item(), exact(i, j))
    neighbours = static(i - 1, j - 1) + static(i + 1, j + 1)
    return torch.tensor([exact(i, j), static(i, j), spelling, neighbours])


def choices(alignment, inputs, states, side):
    """For each word, the chance of "nothing", and then that of each word of the other side."""
    rows = []
    for i in range(LENGTHS[side]):
        logits = [6 * alignment.nothing]
        for j in range(LENGTHS[side ^ 1]):
            learned = alignment.query(states[side, i]) @ alignment.query(states[side ^ 1, j])
            given = 6 * alignment.channel_weights @ channels(inputs, side, i, j)
            logits.append(learned / (WIDTH // 2) ** 0.5 + given)
        rows.append(torch.stack(logits).softmax(0))
    return torch.stack(rows)


def literal_side(alignment, inputs, states, side):
    """The side's summary, its words' states with what they were told, and their partners."""
    count, others = LENGTHS[side], LENGTHS[side ^ 1]
    chosen = choices(alignment, inputs, states, side)
    links, back = chosen[:, 1:], choices(alignment, inputs, states, side ^ 1)[:, 1:]
    weights, linked = inputs.vectors[side, :count, STATIC], links.sum(1)
    there = links @ torch.arange(others).float() / (linked + 1e-4)
    local, facts, told = [], [], []
    for i in range(count):

        def moved_with(step, i=i):
            partners = (
                j for j in range(others) if 0 <= j + step < others and 0 <= i + step < count
            )
            return sum(links[i, j].item() * links[i + step, j + step].item() for j in partners)

        crossed = sum(
            max(((k > i) - (k < i)) * tanh(there[i] - there[k]), 0) * weights[k] * linked[k]
            for k in range(count)
        )
        order = [linked[i], min(back[:, i].sum(), 2), moved_with(-1), moved_with(1)]
        order.append(linked[i] * tanh(crossed))
        alike = torch.stack([channels(inputs, side, i, j) for j in range(others)])
        # The batch is wider than the other side of a pair, and its padding is alike by 0.
        closest = alike.amax(0).clamp(min=0) if others < max(LENGTHS) else alike.amax(0)
        likeness = torch.stack([links[i] @ alike, closest], 1).flatten()
        facts.append(torch.cat([one_hot(inputs.values[side, i], 3), torch.tensor(order), likeness]))
        here, beyond = ((inputs.ids[s] == inputs.ids[side, i]).sum() for s in (side, side ^ 1))
        surplus = torch.tensor([0 < beyond < here, beyond > here])
        told.append(torch.cat([inputs.clues[side, i], surplus]))
        own, partner = states[side, i], links[i] @ states[side ^ 1, :others]
        parts = [own, partner, (own - partner).abs(), own * partner, facts[-1], told[-1]]
        local.append(alignment.compare(torch.cat(parts)).relu())
    local = torch.stack(local)
    words = local + alignment.compose(local[None], torch.tensor([count]))[0]
    mean = weights / weights.sum() @ torch.cat([words, torch.stack(facts)], 1)
    summary = torch.cat([words.amax(0), mean])
    return summary, torch.cat([words, torch.stack(told)], 1), chosen.argmax(1) - 1


def shared_inputs(inputs, encoded, pair, a, b):
    left, right = encoded.sentence[2 * pair : 2 * pair + 2]
    parts = [left * right, (left - right).abs(), (a + b) / 2, (a - b).abs(), inputs.cosines[pair]]
    return torch.cat(parts)


def expected_level(logits, first):
    levels = torch.linspace(0, 1, len(logits))
    return (logits - 14 * (levels - first) ** 2).softmax(0) @ levels


@torch.no_grad()
@pytest.mark.parametrize("seed", range(3))
def test_the_alignment_is_its_literal_version(seed):
    inputs, encoded = random_pairs(seed)
    alignment = Alignment(WIDTH, STATIC, 0).eval()
    aligned = alignment(inputs, encoded.states)
    for side, count in enumerate(LENGTHS):
        summary, words, partners = literal_side(alignment, inputs, encoded.states, side)
        assert_close(aligned.summary[side], summary, atol=1e-4, rtol=1e-4)
        assert_close(aligned.words[side, :count], words, atol=1e-4, rtol=1e-4)
        assert_close(
            aligned.kinds[side, :count], alignment.kinds(words[:, :WIDTH]), atol=1e-4, rtol=1e-4
        )
        assert aligned.links[side, :count].tolist() == partners.tolist()


@torch.no_grad()
@pytest.mark.parametrize("pair", [0, 1])
def test_the_relation_scm_is_its_literal_version(pair):
    inputs, encoded = random_pairs(pair)
    alignment = Alignment(WIDTH, STATIC, 0)
    config = ModelConfig(reader="subwords", network=NetworkConfig(widths=[SENTENCE], scm_width=7))
    scm = randomised(RelationScm(config, alignment, 0))
    a, b = (literal_side(alignment, inputs, encoded.states, s) for s in (2 * pair, 2 * pair + 1))
    shared = scm.hidden(shared_inputs(inputs, encoded, pair, a[0], b[0]))
    hidden = []
    for own, other in ((a, b), (b, a)):
        tallies = [scm.tally(side[1]).relu().sum(0).log1p() for side in (own, other)]
        state = (shared + scm.directed(torch.cat([own[0] - other[0], *tallies]))).relu()
        hidden.append(state + scm.shrink(scm.expand(state).relu()))
    both = (hidden[0] + hidden[1]) / 2
    contradicts = scm.contradicts(both).sigmoid()
    entails = torch.cat([(1 - contradicts) * scm.entails(state).sigmoid() for state in hidden])
    first = 1.1 * inputs.cosines[pair, 0] - 0.2
    corrected = expected_level(scm.output(both), first)
    score = torch.lerp(first.clamp(min=0), corrected, scm.gate(both)[0].sigmoid())
    judged = scm(inputs, encoded)
    assert_close(entailment_logits(judged)[pair].sigmoid(), entails, atol=1e-4, rtol=1e-4)
    assert_close(judged.score[pair], score, atol=1e-4, rtol=1e-4)


@torch.no_grad()
def test_only_a_rise_above_the_cosine_is_held_back_and_not_where_same_is_sure():
    judged = Judgement(
        torch.tensor([0.9, 0.9, 0.1]),
        entails=torch.tensor([[-5.0, 20], [20, 20], [-5, -5]]),
        contradicts=torch.full((3,), -20.0),
    )
    careful = _with_careful_rise(judged, torch.tensor(0.5), ScoreConfig(rise_share=0.25))
    assert careful.score.tolist() == pytest.approx([0.6, 0.9, 0.1])


@torch.no_grad()
def test_the_arbiter_leaves_clear_pairs_alone_and_treats_both_directions_alike():
    torch.manual_seed(0)
    arbiter = randomised(Arbiter(Doubt(settled_logit=4, settled_score=0.5)))
    # Surely one way; surely a contradiction; unrelated; in doubt; half in doubt.
    entails = torch.tensor([[6.0, -5], [0, 0], [0, 0], [1, -6], [3.5, -6]])
    score, contradicts = torch.tensor([[0.7, 0.5, 0.05, 0.7, 0.7], [-7, 5, 0, -7, -7]])
    opinions = torch.cat([torch.randn(5, 5), torch.ones(5, 1)], 1)
    first = Judgement(score, entails=entails, contradicts=contradicts)
    overlooked, roles = torch.rand(5, 2), torch.rand(5, 1)
    last = arbiter.decide(first, opinions, overlooked, roles)
    assert last.doubt.tolist() == [0, 0, 0, 1, 0.5]
    assert (last.entails != entails).any(1).tolist() == [False, False, False, True, True]
    swapped = opinions[:, [0, 3, 4, 1, 2, 5]]
    first = first._replace(entails=entails.flip(1))
    mirrored = arbiter.decide(first, swapped, overlooked.flip(1), roles)
    assert_close(mirrored.entails.flip(1), last.entails)
    assert_close((mirrored.score, mirrored.contradicts), (last.score, last.contradicts))
