import json
import tracemalloc
from pathlib import Path
from types import SimpleNamespace as Node

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import skelsim
from skelsim.documents import read_document
from skelsim.errors import InputError, StorageError
from skelsim.jobs.check import checking, evidence
from skelsim.text.words import is_blank, word_keys

pytestmark = pytest.mark.filterwarnings("ignore::skelsim.SkelsimWarning")
SOURCE = (
    "The canteen shuts at two.\n\nMara Okafor joined the firm in 2019. She\nleads the audit team. "
    "The car park is free on Sundays. Visitors must sign in at the desk."
)


def test_each_sentence_gets_its_own_evidence_and_the_weakest_decides(base):
    claim = "Visitors must sign in. The canteen shuts at three. Tomatoes grow on the roof."
    (result,) = skelsim.check([SOURCE], [claim], base)
    signing, canteen, _ = result.sentences
    verdicts = [part.verdict for part in result.sentences]
    assert verdicts == ["supported", "contradicted", "unsupported"]
    assert (result.verdict, result.supported_share) == ("contradicted", 1 / 3)
    assert result.support == min(part.support for part in result.sentences)
    assert (signing.text, signing.reasons) == ("Visitors must sign in.", ())
    assert signing.evidence == "Visitors must sign in at the desk."
    assert signing.evidence_start == SOURCE.index("Visitors")
    assert canteen.reasons == (skelsim.Reason("number", "two", "three", (4,), (4,)),)


def test_evidence_has_what_a_pronoun_stands_for(base):
    (result,) = skelsim.check(SOURCE, ["Mara Okafor leads the audit team."], base)
    quoted = "Mara Okafor joined the firm in 2019. She\nleads the audit team."
    assert (result.verdict, result.sentences[0].evidence) == ("supported", quoted)


@pytest.mark.parametrize(
    "wrap", [str, lambda text: {"page_content": text, "metadata": {}}, lambda text: Node(text=text)]
)
def test_evidence_comes_from_any_passages_each_with_its_place(base, wrap):
    texts = ["Entry is free. The mill opened in 1887.", "", "The mill was restored in 2019."]
    claim = "The mill opened in 1887 and was restored in 2019."
    (result,) = skelsim.check([list(map(wrap, texts))], [claim], base)
    (sentence,) = result.sentences
    assert (sentence.verdict, sentence.passages) == ("supported", (0, 2))
    assert [(quote.passage, quote.start) for quote in sentence.quotes] == [(0, 15), (2, 0)]
    assert sentence.evidence == "The mill opened in 1887. … The mill was restored in 2019."


@pytest.mark.parametrize("spell", [lambda record: record, json.dumps])
def test_a_field_is_read_with_its_path_and_its_items_name(base, spell):
    record = {"plans": [{"name": "Lite", "price": "$5"}, {"name": "Max", "price": "$20"}]}
    claims = ["The price of the Max plan is $20.", "The price of the Lite plan is $20."]
    true, false = skelsim.check(spell(record), claims, base)
    assert (true.verdict, true.sentences[0].evidence) == ("supported", "plans.1.price: $20")
    assert false.verdict == "contradicted"


def test_a_table_in_a_file_is_read_by_its_headings(base, tmp_path):
    (path := tmp_path / "a.md").write_text("Boat | Fee | Deposit\n-|-|-\nSkiff | £9 | £30\n")
    claims = [f"The deposit for the skiff is {amount}." for amount in ("£30", "£9")]
    results = skelsim.check([read_document(path)] * 2, claims, base)
    assert [result.verdict for result in results] == ["supported", "contradicted"]


@pytest.mark.parametrize(
    "answer",
    [
        "According to the provided context, the canteen shuts at two.",
        "The passage states that the canteen shuts at **two** [1][2].",
        "1. The canteen shuts at two (Source 3).",
        "- The canteen shuts at two (handbook.pdf, p. 12).",
        "Sure, the canteen shuts at [two](https://example.org/9).【4:0†source】",
        "I can't find the menu, but the canteen shuts at two.",
    ],
)
def test_marks_citations_and_frames_are_no_content(base, answer):
    claims = ["The canteen shuts at two.", answer, answer.replace("two", "six")]
    plain, marked, changed = skelsim.check(SOURCE, claims, base)
    assert marked.support == pytest.approx(plain.support, abs=0.02)
    assert changed.verdict == "contradicted"


def test_what_claims_nothing_is_skipped_and_a_refusal_is_no_invention(base):
    skipped = "Great question!", "Here is what I found:", "Do you want to know more?"
    answer = f"{skipped[0]} {skipped[1]}\n\n- The canteen shuts at two.\n\n{skipped[2]}"
    refusal = "I'm sorry, the context does not mention a gym."
    polite, refused, invented = skelsim.check(SOURCE, [answer, refusal, "There is a gym."], base)
    assert (polite.verdict, polite.skipped, polite.supported_share) == ("supported", skipped, 1)
    assert (refused.verdict, refused.sentences, refused.skipped) == ("unsupported", (), (refusal,))
    assert (invented.verdict, len(invented.sentences), invented.skipped) == ("unsupported", 1, ())


@pytest.mark.parametrize(
    "refusal", ["I don't know.", "I'm not sure.", "Not mentioned.", "Unable to answer."]
)
def test_a_refusal_passes_only_where_the_source_has_its_words(base, refusal):
    sources = ["Sale items cannot be returned.", "Nobody can say who built it.", refusal]
    *others, quoting = skelsim.check(sources, [refusal] * 3, base)
    assert [(result.verdict, result.skipped) for result in others] == [
        ("unsupported", (refusal,))
    ] * 2
    assert quoting.verdict == "supported"


@pytest.mark.parametrize("tag", ["think", "thinking", "Reasoning"])
def test_thinking_is_skipped_and_the_answer_after_it_is_checked(base, tag):
    thought = f"<{tag}>\nThe canteen shuts at six. No, wait.\n</{tag}>"
    answers = [f" {thought}\n\nThe canteen shuts at two.", f"{thought}The canteen shuts at one."]
    right, wrong = skelsim.check(SOURCE, answers, base)
    assert (right.verdict, right.skipped) == ("supported", (thought,))
    assert (wrong.verdict, len(wrong.sentences)) == ("contradicted", 1)


@pytest.mark.parametrize(
    "thought",
    [
        "<think>It shuts at two.</think>",
        "<think>It shuts at two.",
        "\ufeff<think id=1>It shuts at two.",
        "<think>Hm.</think>\n<think>It shuts at two.",
        "<think>Hm. <think>Or?</think> The canteen shuts at two.",
        "The canteen shuts at two.\n</think>",
    ],
)
def test_thinking_alone_claims_nothing(base, thought):
    (result,) = skelsim.check(SOURCE, thought, base)
    assert (result.verdict, result.sentences, result.skipped) == ("unsupported", (), (thought,))


def test_a_tag_within_an_answer_hides_no_claim(base):
    answers = ["The canteen shuts at two. <think> There is a gym.", "There is a gym. </think> 2019"]
    answers += ["<think></think> There is a gym. <think>Hm.\n</think>\nThe canteen shuts at two."]
    assert "supported" not in [result.verdict for result in skelsim.check(SOURCE, answers, base)]


def test_an_antonym_names_both_words(base):
    (result,) = skelsim.check("Returns are free.", "You can pay by cheque.", base)
    assert "antonym: free → pay" in map(str, result.sentences[0].reasons)


@pytest.mark.parametrize("added", ["It is free.", "It is the best.", "Support is free."])
def test_plain_words_that_greetings_use_too_still_claim(base, added):
    (result,) = skelsim.check(SOURCE, f"The canteen shuts at two. {added}", base)
    assert (len(result.sentences), result.skipped) == (2, ())


def test_a_citation_of_another_passage_is_noted(base):
    passages = ["Refunds take five days.", "Returns are free."]
    claims = [f"Returns are free{mark}." for mark in ("", " [2]", " [1]", " (passages 1 and 2)")]
    results = skelsim.check([passages] * 4, claims, base)
    assert [result.sentences[0].miscited for result in results] == [False, False, True, False]


def test_the_threshold_moves_the_verdict_and_not_the_support(base):
    (usual,) = skelsim.check(SOURCE, "Parking costs nothing on Sundays.", base)
    for threshold, passes in ((usual.support, True), (usual.support + 1e-4, False)):
        (result,) = skelsim.check(SOURCE, usual.sentences[0].text, base, threshold=threshold)
        assert (result.support, result.verdict == "supported") == (usual.support, passes)
    with pytest.raises(InputError, match="above 0 and at most 1"):
        skelsim.check(SOURCE, "Rome", base, threshold=50)


def test_another_language_gets_a_warning(base):
    with pytest.warns(skelsim.SkelsimWarning, match="English"):
        skelsim.check(SOURCE, "Die Kantine schließt jeden Tag um zwei Uhr nachmittags.", base)


def test_a_long_source_is_searched(base):
    lines = [f"Crate {n} of the shipment was left at the north gate." for n in range(3000)]
    lines[2700] = "The harbour master fined the captain five hundred euros."
    (result,) = skelsim.check(" ".join(lines), "The harbour master fined the captain €500.", base)
    assert (result.verdict, result.sentences[0].evidence) == ("supported", lines[2700])


def test_work_on_many_numbers_grows_with_the_claim_alone(base, monkeypatch):
    compared = []
    monkeypatch.setattr(evidence, "_gives", lambda *pair: compared.append(pair))
    numbers = [str(n) for n in range(1000, 9000)]
    skelsim.check(" ".join(numbers), "The counts were " + " ".join(numbers[::400]) + ".", base)
    assert 0 < len(compared) < 20 * 8000 / 2


def test_whoever_hears_of_progress_can_stop_one_long_answer(base):
    heard = []

    def leave(*step):
        heard.append(step)
        if len(heard) == 3:
            raise ConnectionError

    with pytest.raises(ConnectionError):
        skelsim.check(SOURCE, "The car park is free. " * 500, base, run=skelsim.Run(progress=leave))
    assert heard[-1] == ("checking sentences", 2, 500)


def test_worker_processes_give_the_same_results(monkeypatch):
    monkeypatch.setattr(checking, "_BATCH_ROWS", 1)
    model, heard = skelsim.load(threads=2), []
    claims = ["The canteen shuts at 2.", "The car park is big.", "Rome", "2019"]
    run = skelsim.Run(progress=lambda *step: heard.append(step), processes=True)
    assert skelsim.check(SOURCE, claims, model, run=run) == skelsim.check(SOURCE, claims, model)
    assert heard == [("checking", done, 4) for done in (1, 2, 3, 4)]


def test_results_do_not_depend_on_the_batch(base, monkeypatch):
    sources = [SOURCE, SOURCE, "It is Rome.", SOURCE]
    claims = ["The canteen shuts at 2.", "The car park is free. It is big.", "Rome", "2019"]
    heard = []
    run = skelsim.Run(progress=lambda *step: heard.append(step))
    together = skelsim.check(pd.Series(sources), np.array(claims), base, run=run)
    assert heard[-1] == ("checking", 4, 4)
    monkeypatch.setattr(checking, "_BATCH_ROWS", 1)
    questions = pd.Series([None, "", float("nan"), " "])
    assert skelsim.check(sources, claims, base, questions=questions) == together
    assert skelsim.check([], [], base) == []


PIECES = "not no Rome 5 1, 000 . ( ) and , yes is ? the 日本 🙂 --- \n\n \u200b $ JFK n't < \x00"
PIECES += ' | - \n- ** # [1] : It Hello answer \\boxed{ } {"a": {}} "b" ``` of by A'
TEXTS = st.lists(st.sampled_from(PIECES.split(" ")) | st.text(max_size=4), max_size=12).map(
    " ".join
)
FILLED = TEXTS.filter(lambda text: not is_blank(text))


@given(FILLED, FILLED, TEXTS)
def test_any_texts_give_a_result_that_quotes_them(base, source, claim, question):
    (result,) = skelsim.check([source], [claim], base, questions=[question])
    assert all(text in claim for text in result.skipped)
    for part in result.sentences:
        assert part.text in claim and 0 <= part.support <= 1
        assert all(
            own.start is None or source.startswith(own.text, own.start) for own in part.quotes
        )
        assert (part.support >= 0.5) == (part.verdict == "supported") == (not part.reasons)
        for reason in part.reasons:
            assert all(i < len(word_keys(part.evidence)) for i in reason.words_a)
            assert all(j < len(word_keys(part.text)) for j in reason.words_b)


@pytest.mark.parametrize(
    ("sources", "claims", "message"),
    [
        (["a", "b"], ["a"], "sources has 2 texts and claims has 1"),
        (["a", None], ["a", "b"], r"sources\[1\] is missing"),
        (["a"], [" "], r"claims\[0\] is empty"),
        (["a" * 2_000_001], ["a"], "2,000,001 characters; the limit is 2,000,000"),
        (["a"], ["a" * 20_001], "20,001 characters; the limit is 20,000"),
        ([["", " "]], ["a"], r"sources\[0\] is empty"),
        ([["a", 7]], ["a"], "a list of passages or a record: it has 7"),
        (7, ["a"], "sources must be a sequence of strings, not int"),
    ],
    ids=range(8),
)
def test_bad_input_is_refused_before_a_model_is_loaded(sources, claims, message):
    with pytest.raises(InputError, match=message):
        skelsim.check(sources, claims, "nowhere")


@pytest.mark.parametrize(
    ("claim", "question"),
    [("Rivers flow. " * 200, None), ("Rome", "x" * 10_000 + " a b" * 2400)],
    ids=["many sentences", "a long word in a question"],
)
def test_memory_stays_small(base, claim, question):
    source = ("Rivers " + "stone cloud market " * 25 + "flow. ") * 30
    skelsim.check(source, "Rivers flow.", base)
    tracemalloc.start()
    try:
        skelsim.check(source, claim, base, questions=question)
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()


def test_a_model_without_a_relation_is_refused():
    old = Path(__file__).parents[2] / "runtime" / "format-1" / "subwords"
    with pytest.raises(InputError, match="gives no relation"):
        skelsim.check(["It is Rome."], ["Rome"], old)


def test_a_large_that_cannot_be_downloaded_points_at_base(monkeypatch, tmp_path):
    def unreachable(*_, **__):
        raise ConnectionError

    monkeypatch.delenv("SKELSIM_BACKBONE", raising=False)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", unreachable)
    with pytest.raises(StorageError, match="--model base"):
        skelsim.check(["It is Rome."], ["Rome"])
