"""Others' protocols, through their own clients."""

import base64
import struct

import cohere
import numpy as np
import openai
import pytest
from pytest import approx

TEXTS = ["Open a window.", "Lock the back door, please.", "The train leaves at noon."]


@pytest.fixture(scope="module")
def embed(server):
    with openai.OpenAI(base_url=f"{server.url}/v1", api_key=server.key, max_retries=0) as client:
        yield client.embeddings.create


@pytest.fixture(scope="module")
def rerank(server):
    return cohere.ClientV2(api_key=server.key, base_url=server.url).rerank


@pytest.mark.parametrize("options", [{}, {"encoding_format": "float", "user": "someone"}])
def test_openai_gets_the_librarys_vectors(embed, model, options):
    answer = embed(model="text-embedding-3-small", input=TEXTS, **options)
    assert [item.index for item in answer.data] == [0, 1, 2]
    assert np.array([item.embedding for item in answer.data]) == approx(
        model.encode(TEXTS), abs=1e-4
    )
    assert (answer.object, answer.model, answer.usage.total_tokens) == ("list", "base", 17)


def test_base64_is_little_endian_float32(embed, model):
    want = model.encode(TEXTS[0])
    answer = embed(model="any", input=TEXTS[0], encoding_format="base64", dimensions=len(want))
    packed = base64.b64decode(answer.data[0].embedding)
    assert struct.unpack(f"<{len(want)}f", packed) == approx(want, abs=1e-4)


@pytest.mark.parametrize(
    ("options", "param", "cause"),
    [
        ({"input": [101, 7592]}, "input", "check_embedding_ctx_length=False"),
        ({"input": [[101, 7592], [5]]}, "input", "check_embedding_ctx_length=False"),
        ({"input": ["x", ""]}, "input", "input[1] is empty"),
        ({"input": ["x", 4]}, "input", "input[1] is missing or is not text"),
        ({"input": []}, "input", "empty list"),
        ({"input": "x", "dimensions": 3}, "dimensions", "dimensions is 3"),
        ({"input": "x", "encoding_format": "int8"}, "encoding_format", "base64"),
    ],
)
def test_openai_reads_our_errors(embed, options, param, cause):
    with pytest.raises(openai.BadRequestError) as caught:
        embed(model="any", **options)
    error = caught.value
    assert (error.type, error.param, error.code) == (
        "invalid_request_error",
        param,
        "invalid_input",
    )
    assert cause in error.body["message"]


def test_a_requests_model_is_never_loaded(embed, model):
    answer = embed(model="large", input=TEXTS[0])
    assert answer.model == "base"
    assert answer.data[0].embedding == approx(model.encode(TEXTS[0]), abs=1e-4)


def test_cohere_gets_the_librarys_ranking(rerank, model):
    query = "Lock the back door."
    for top_n, count in ((None, 3), (2, 2), (9, 3)):
        results = rerank(model="rerank-v3.5", query=query, documents=TEXTS, top_n=top_n).results
        want = model.rank(query, TEXTS)[:count]
        assert [item.index for item in results] == [item["corpus_id"] for item in want]
        assert [item.relevance_score for item in results] == approx(
            [item["score"] / 5 for item in want], abs=1e-4
        )


def test_cohere_is_told_what_is_ignored(rerank):
    answer = rerank(model="any", query="Lock the door.", documents=TEXTS, max_tokens_per_doc=2)
    assert answer.meta.warnings == ["max_tokens_per_doc is ignored."]


def test_cohere_reads_our_errors(rerank):
    with pytest.raises(cohere.BadRequestError) as caught:
        rerank(model="any", query="x", documents=["y", " "])
    assert caught.value.body["message"] == "documents[1] is empty."


def test_both_clients_know_a_wrong_key(server):
    with (
        openai.OpenAI(base_url=f"{server.url}/v1", api_key="wrong") as client,
        pytest.raises(openai.AuthenticationError),
    ):
        client.embeddings.create(model="any", input="x")
    with pytest.raises(cohere.UnauthorizedError):
        cohere.ClientV2(api_key="wrong", base_url=server.url).rerank(
            model="any", query="x", documents=["y"]
        )
