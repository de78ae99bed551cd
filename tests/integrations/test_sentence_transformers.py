"""sentence-transformers' own evaluators, against figures worked out from the model itself."""

import numpy as np
import pytest
import torch
from pytest import approx
from scipy.stats import spearmanr
from sentence_transformers import util
from sentence_transformers.cross_encoder import evaluation as of_scores
from sentence_transformers.sentence_transformer import evaluation as of_vectors

import skelsim
from skelsim.errors import InputError
from skelsim.integrations.sentence_transformers import CrossEncoder, SentenceTransformer

A = ["Where is my parcel?", "The cat sleeps.", "Lock the door.", "It rains a lot."]
B = ["Where is my package?", "A cat is asleep.", "Buy some milk.", "The bank raised its fees."]
GOLD, LABELS = [0.9, 1.0, 0.1, 0.0], [1, 1, 0, 0]
PAIRS = list(zip(A, B, strict=True))


@pytest.fixture(scope="module")
def model():
    return skelsim.load(threads=1)


def test_the_similarity_evaluator_correlates_our_cosines(model):
    evaluator = of_vectors.EmbeddingSimilarityEvaluator(A, B, GOLD)
    cosines = (model.encode(A) * model.encode(B)).sum(1)
    found = evaluator(SentenceTransformer(model))
    assert found["pearson_cosine"] == approx(np.corrcoef(cosines, GOLD)[0, 1], abs=1e-4)
    assert found["pearson_cosine"] > 0.8


def test_the_classification_evaluator_separates_clear_pairs(model):
    found = of_vectors.BinaryClassificationEvaluator(A, B, LABELS)(SentenceTransformer(model))
    assert found["cosine_accuracy"] == found["cosine_ap"] == 1


def test_the_retrieval_evaluator_finds_each_paraphrase_first(model):
    queries, corpus = {"p": A[0], "c": A[1]}, dict(zip("wxyz", B, strict=True))
    evaluator = of_vectors.InformationRetrievalEvaluator(queries, corpus, {"p": {"w"}, "c": {"x"}})
    assert evaluator(SentenceTransformer(model))["cosine_accuracy@1"] == 1


def test_the_cross_encoder_evaluators_see_our_scores(model):
    encoder = CrossEncoder(model)
    found = of_scores.CrossEncoderCorrelationEvaluator(PAIRS, GOLD)(encoder)
    assert found["spearman"] == approx(spearmanr(model.score(A, B), GOLD).statistic)
    assert of_scores.CrossEncoderClassificationEvaluator(PAIRS, LABELS)(encoder)["accuracy"] == 1
    samples = [{"query": A[0], "positive": B[:1], "negative": B[1:]}]
    assert of_scores.CrossEncoderRerankingEvaluator(samples)(encoder)["map"] == 1


def test_their_utilities_take_our_vectors(model):
    encoder = SentenceTransformer(model)
    assert sorted(util.paraphrase_mining(encoder, [A[0], B[2], B[0]])[0][1:]) == [0, 2]
    a, b = encoder.encode(A, convert_to_tensor=True), encoder.encode(B, convert_to_numpy=False)
    assert isinstance(b, list)
    torch.testing.assert_close(encoder.similarity(a, b), util.cos_sim(a, b))
    torch.testing.assert_close(encoder.similarity_pairwise(a, b), util.pairwise_cos_sim(a, b))


def test_rank_has_the_scale_of_predict_and_no_texts_unless_asked(model):
    encoder = CrossEncoder(model)
    score = approx(encoder.predict(PAIRS[0], convert_to_tensor=True).item(), abs=1e-4)
    assert encoder.rank(A[0], B, top_k=1) == [{"corpus_id": 0, "score": score}]
    assert encoder.rank(A[0], documents=B, return_documents=True)[0]["text"] == B[0]


def test_what_cannot_be_honoured_is_refused_by_name(model):
    with pytest.raises(InputError, match="device='cuda'"):
        SentenceTransformer(model, device="cuda")
    with pytest.raises(TypeError, match="max_length"):
        CrossEncoder(model, max_length=128)
    with pytest.raises(InputError, match="truncate_dim=64"):
        of_vectors.EmbeddingSimilarityEvaluator(A, B, GOLD, truncate_dim=64)(
            SentenceTransformer(model, device=torch.device("cpu"))
        )
