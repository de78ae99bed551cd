"""Others' protocols, through their own clients."""

import base64
import struct

import cohere
import numpy as np
import openai
import pytest
from huggingface_hub import InferenceClient
from huggingface_hub.errors import HfHubHTTPError
from langchain_openai import OpenAIEmbeddings
from pytest import approx

TEXTS = ["Open a window.", "Lock the back door, please.", "The train leaves at noon."]
QUERY = "Lock the back door."
# As from a document loader: an empty page, and a chapter past the model's limit.
LOADED = [TEXTS[0], "", " \n", f"{TEXTS[2]} " * 1000, TEXTS[1]]


@pytest.fixture(autouse=True)
def no_telemetry(monkeypatch):
    """With it, Hugging Face's client would ask the hub for things, whatever server it is given."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY", True)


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


def test_an_error_may_quote_half_a_surrogate_pair(client):
    body = rb'{"query": "q", "documents": [{"a": 1}], "rank_fields": ["\ud83d"]}'
    answer = client.post("/v1/rerank", content=body, headers={"Content-Type": "application/json"})
    assert answer.status_code == 400 and "no field \ud83d" in answer.json()["message"]


def test_cohere_reads_our_errors(rerank):
    with pytest.raises(cohere.BadRequestError) as caught:
        rerank(model="any", query=" ", documents=["y"])
    assert caught.value.body["message"] == "query is empty."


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


def test_a_blank_or_overlong_text_gets_a_vector_and_fails_no_batch(embed, model):
    answer = embed(model="any", input=LOADED)
    vectors = np.array([item.embedding for item in answer.data])
    assert np.linalg.norm(vectors, axis=1) == approx(1, abs=1e-4)
    assert vectors[[0, 4, 3]] == approx(model.encode(TEXTS), abs=1e-3)
    assert np.abs(vectors[[0, 3, 4]] @ vectors[1]).max() < 0.3
    assert answer.warnings == ["input[1] is blank, and so are 1 more."]


def test_langchains_openai_client_embeds_a_loaders_texts(server, model):
    client = OpenAIEmbeddings(
        base_url=f"{server.url}/v1", api_key=server.key, check_embedding_ctx_length=False
    )
    vectors = np.array(client.embed_documents(LOADED))
    assert vectors[[0, 4, 3]] == approx(model.encode(TEXTS), abs=1e-3)


@pytest.mark.parametrize(
    ("provider", "path"), [("jina", "/v1/rerank"), ("text-embeddings-inference", "/rerank")]
)
def test_a_client_of_jina_and_of_tei_ranks_a_loaders_texts(server, model, provider, path):
    # Here, since it imports torch.
    from rerankers.models.api_rankers import APIRanker

    client = APIRanker("any", server.key, provider, url=server.url + path)
    best, *_, last = client.rank(QUERY, LOADED).results
    assert (best.document.text, last.score) == (TEXTS[1], 0)
    assert best.score == approx(model.compare(QUERY, TEXTS[1]).score / 5, abs=1e-4)


def test_blank_documents_rank_last_and_an_overlong_one_is_read_to_its_end(rerank):
    documents = [*LOADED[:4], f"{' ' * 20_000}{QUERY}"]
    results = rerank(model="any", query=QUERY, documents=documents).results
    assert [(item.index, item.relevance_score) for item in results[:1] + results[3:]] == [
        (4, 1),
        (1, 0),
        (2, 0),
    ]


def test_both_clients_list_the_model(server):
    with openai.OpenAI(base_url=f"{server.url}/v1", api_key=server.key) as client:
        assert [found.id for found in client.models.list()] == ["base"]
        assert client.models.retrieve("text-embedding-3-small").id == "base"
    listed = cohere.ClientV2(api_key=server.key, base_url=server.url).models.list()
    assert [found.name for found in listed.models] == ["base"]


def test_cohere_v1_ranks_strings_and_objects_and_returns_them_on_request(server):
    rerank = cohere.Client(api_key=server.key, base_url=server.url).rerank
    documents = [TEXTS[0], {"text": TEXTS[1], "page": "7"}, {"text": ""}]
    results = rerank(query=QUERY, documents=documents).results
    assert [(item.index, item.document) for item in results] == [(1, None), (0, None), (2, None)]
    (best,) = rerank(query=QUERY, documents=documents, top_n=1, return_documents=True).results
    assert (best.document.text, best.document.page) == (TEXTS[1], "7")
    titled = [{"text": QUERY, "title": TEXTS[2]}, {"text": TEXTS[2], "title": QUERY}]
    assert rerank(query=QUERY, documents=titled, rank_fields=["title"]).results[0].index == 1
    with pytest.raises(cohere.BadRequestError, match=r"documents\[0\] has no field text"):
        rerank(query=QUERY, documents=[{"title": QUERY}])


def test_jinas_request_gets_its_documents_its_usage_and_its_errors(client):
    body = {"model": "jina-reranker-v2-base-multilingual", "query": QUERY, "top_n": 1}
    answer = client.post(
        "/v1/rerank", json=body | {"documents": [{"text": t} for t in TEXTS]}
    ).json()
    assert [(item["index"], item["document"]) for item in answer["results"]] == [
        (1, {"text": TEXTS[1]})
    ]
    assert answer["usage"] == {"total_tokens": 25}
    assert "documents" in client.post("/v1/rerank", json=body).json()["detail"]


@pytest.mark.parametrize(("embed_at", "similarity_at"), [("/embed", "/similarity"), ("", "")])
def test_hugging_faces_client_gets_vectors_and_cosines(server, model, embed_at, similarity_at):
    client, want = InferenceClient(api_key=server.key), model.encode(TEXTS)
    vectors = client.feature_extraction(LOADED, truncate=True, model=server.url + embed_at)
    assert vectors[[0, 4, 3]] == approx(want, abs=1e-3)
    cosines = client.sentence_similarity(QUERY, TEXTS, model=server.url + similarity_at)
    assert cosines == approx(want @ model.encode(QUERY), abs=1e-4)
    with pytest.raises(HfHubHTTPError, match="this model has no prompts"):
        client.feature_extraction(QUERY, prompt_name="query", model=server.url + embed_at)


def test_tei_tells_its_model_and_reranks(server, client, model):
    info = InferenceClient(server.url, provider="hf-inference", api_key=server.key)
    assert info.health_check()
    about = info.get_endpoint_info()
    assert about["model_id"] == about["served_model_name"] == "base"
    ranks = client.post(
        "/rerank", json={"query": QUERY, "texts": TEXTS, "return_text": True}
    ).json()
    assert ranks == [
        {
            "index": item["corpus_id"],
            "score": approx(item["score"] / 5, abs=1e-4),
            "text": item["text"],
        }
        for item in model.rank(QUERY, TEXTS)
    ]
    assert client.post("/rerank", json={"query": QUERY, "texts": []}).json()["error_type"] == (
        "Validation"
    )
