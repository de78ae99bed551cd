from dataclasses import replace

import pytest

import skelsim


@pytest.fixture(scope="session")
def believing():
    """`base`, but with one answer on entailment for every pair, so that only the words decide."""

    def make(entails):
        model = skelsim.load(threads=1)
        compare_many = model.compare_many

        def fixed(texts_a, texts_b):
            model.compared += zip(texts_a, texts_b, strict=True)
            answer = {"relation": "related", "entails": entails, "contradicts": 0.01}
            return [replace(result, **answer) for result in compare_many(texts_a, texts_b)]

        model.compare_many, model.compared = fixed, []
        return model

    return make


@pytest.fixture(scope="session")
def credulous(believing):
    return believing(0.99)


@pytest.fixture(scope="session")
def doubtful(believing):
    return believing(0.3)
