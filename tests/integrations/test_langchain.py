import asyncio

import numpy as np
import pytest
from langchain_core.vectorstores import InMemoryVectorStore
from pytest import approx

import skelsim
from skelsim.integrations.langchain import SkelsimEmbeddings

TEXTS = ["How do I reset my password?", "Where is my parcel?", "Can I pay by card?"]


@pytest.fixture(scope="module")
def embeddings():
    return SkelsimEmbeddings()


def test_vectors_are_the_librarys_as_plain_lists(embeddings):
    want = skelsim.load(threads=1).encode(TEXTS)
    assert np.array(embeddings.embed_documents(TEXTS)) == approx(want, abs=1e-4)
    query = asyncio.run(embeddings.aembed_query(TEXTS[0]))
    assert query == approx(want[0], abs=1e-4)
    assert type(query) is list and type(query[0]) is float
    assert embeddings.embed_documents([]) == []


def test_a_vector_store_finds_the_nearest_text(embeddings):
    store = InMemoryVectorStore.from_texts(TEXTS, SkelsimEmbeddings(embeddings.model))
    assert store.similarity_search("I forgot my password", k=1)[0].page_content == TEXTS[0]


def test_a_loaders_blank_and_overlong_documents_are_stored_with_the_rest():
    texts = ["", "The train leaves at noon. " * 1000, "Where is my parcel?"]
    store = InMemoryVectorStore.from_texts(texts, SkelsimEmbeddings("base"))
    for query, best in (("When does the train go?", 1), ("My parcel is late.", 2)):
        assert store.similarity_search(query, k=1)[0].page_content == texts[best]
