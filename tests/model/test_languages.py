import sys
from functools import partial

import pytest

import skelsim
from skelsim.model.rules import unreadable
from skelsim.text.analysis import Text


@pytest.fixture(scope="module")
def is_foreign():
    oddness = partial(unreadable.word_oddness, skelsim.load()._runtime.reader.knows)
    return lambda text: unreadable.is_foreign(Text(text), oddness)


@pytest.mark.parametrize(
    "text",
    [
        "Pago aceptado",
        "Pago rechazado",
        "Pagamento recusado",
        "Necesito un abogado",
        "J'ai perdu ma valise",
        "Der Drucker ist kaputt",
        "Il pacco è sparito",
        "Mijn fiets is gestolen",
        "Płatność odrzucona",
        "ZAHLUNG FEHLGESCHLAGEN",
        "Платёж отклонён",
        "付款已被拒绝",
        "भुगतान विफल रहा",
    ],
)
def test_a_few_words_show_another_language(is_foreign, text):
    assert is_foreign(text)


@pytest.mark.parametrize(
    "text",
    [
        "Cancel payment",
        "Staphylococcus aureus bacteremia",
        "Apixaban versus rivaroxaban",
        "Amiodarone-induced thyrotoxicosis",
        "Monomorphization bloats wasm binaries",
        "atorvastatin",
        "5 μg salbutamol",
        "TNF-α inhibitors",
        "getBillingAddress throws NullPointerException",
        "Lamborghini Aventador",
        "Maria Fernanda Gonzalez",
        "Oscar de la Renta",
        "What does 谢谢 mean in this letter?",
        "12 + 3",
    ],
)
def test_jargon_and_names_are_not_another_language(is_foreign, text):
    assert not is_foreign(text)


def test_plain_english_never_loads_the_detector(is_foreign, monkeypatch):
    monkeypatch.setitem(sys.modules, "py3langid", None)  # Importing it now fails.
    assert not is_foreign("cancel my order")
