"""What holds for every model, on any texts."""

import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import skelsim
from skelsim.results import KINDS
from skelsim.text.words import is_blank

RELATIONS = ("same", "entails", "entailed_by", "contradicts", "related", "unrelated")
pytestmark = pytest.mark.filterwarnings("ignore::skelsim.SkelsimWarning")

WORDS = (
    "the a tenant landlord sued was by not don't never lock unlock door from to Oslo café 5 five "
    "kg 3rd May B-14 all some and , . . ? zorblax 😀 猫"
).split()
sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=45).map(" ".join)
texts = sentences | st.text(min_size=1, max_size=40).filter(lambda text: not is_blank(text))
pairs = st.lists(st.tuples(texts, texts), min_size=1, max_size=5)
MIRRORED = {"entails": "entailed_by", "entailed_by": "entails"}
few = settings(max_examples=20)


@pytest.fixture(scope="module", params=["base", "large"])
def model(request):
    return skelsim.load(request.param, threads=1)


@few
@given(texts, texts)
def test_a_comparison_is_symmetric_and_well_formed(model, a, b):
    ahead, back = model.compare(a, b), model.compare(b, a)
    assert (ahead.score, ahead.same) == (back.score, back.same)
    assert [(r.kind, r.a, r.b) for r in ahead.reasons] == [(r.kind, r.b, r.a) for r in back.reasons]
    assert sorted((j, i) for i, j in ahead.alignment) == sorted(back.alignment)
    assert (ahead.entails, ahead.entailed_by) == (back.entailed_by, back.entails)
    assert ahead.contradicts == back.contradicts
    assert ahead.relation == MIRRORED.get(back.relation, back.relation)
    assert ahead.relation in RELATIONS and (ahead.relation == "same") == ahead.is_same
    assert ahead.same == min(ahead.entails, ahead.entailed_by)
    assert max(ahead.entails, ahead.entailed_by) + ahead.contradicts <= 1 + 1e-9
    assert 0 <= ahead.score <= 5
    assert 0 <= ahead.same <= 1
    assert bool(ahead.reasons) == (ahead.verdict == "different")
    assert all(r.kind in KINDS and (r.a or r.b) for r in ahead.reasons)
    count_a, count_b = len(model.skeleton(a).words), len(model.skeleton(b).words)
    assert all(i < count_a and j < count_b for i, j in ahead.alignment)


@few
@given(pairs)
def test_a_result_does_not_depend_on_the_batch_or_its_order(model, batch):
    a, b = zip(*batch, strict=True)
    alone = [model.compare(x, y) for x, y in batch]
    together = model.compare_many(a[::-1], b[::-1])[::-1]
    for one, other in zip(alone, together, strict=True):
        for name in ("score", "same", "entails", "entailed_by", "contradicts"):
            assert getattr(one, name) == pytest.approx(getattr(other, name), abs=1e-4)
    assert model.encode(a) == pytest.approx(np.array([model.encode(x) for x in a]), abs=1e-4)


def test_a_result_does_not_depend_on_the_threads(model):
    rng = np.random.default_rng(0)
    a, b = ([" ".join(rng.choice(WORDS, 12)) for _ in range(130)] for _ in range(2))
    threaded = skelsim.load(model.name, threads=3)
    assert threaded.score(a, b) == pytest.approx(model.score(a, b), abs=1e-4)
    assert threaded.encode(a) == pytest.approx(model.encode(a), abs=1e-4)


@few
@given(sentences, sentences)
def test_form_case_and_spacing_change_nothing(model, text, other):
    variant = unicodedata.normalize("NFD", text.upper()).replace("'", "’").replace(" ", " \u200b\t")
    result = model.compare(text, variant)
    assert (result.score, result.same, result.verdict) == (5, 1, "same")
    assert model.compare(variant, other).score == model.compare(text, other).score


@few
@given(texts)
def test_vectors_have_unit_length_and_words_point_into_the_text(model, text):
    vectors = model.encode([text])
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors) == pytest.approx(1, abs=1e-5)
    words = model.skeleton(text).words
    assert all(text[word.start : word.end] == word.text for word in words)
    assert any(word.in_skeleton for word in words)
