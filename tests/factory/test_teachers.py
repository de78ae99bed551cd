"""The teachers' batches against transformers on one input at a time, on tiny random models."""

import random
from itertools import pairwise

import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from factory.hub import MAX_TOKENS
from factory.judge.graph import deberta_graph
from factory.judge.network import AdaptedDeberta
from factory.minilm import MiniLM
from factory.natural.teachers import EntailmentTeacher, ScoreTeacher
from skelsim.runtime.deberta import Deberta, graph_weights

LETTERS = "abcdefghijklmnopqrstuvwxyz"
SIZES = {
    "vocab_size": 30,
    "hidden_size": 64,
    "intermediate_size": 96,
    "num_attention_heads": 4,
    "num_hidden_layers": 2,
    "initializer_range": 0.12,
}
DEBERTA = transformers.DebertaV2Config(
    **SIZES,
    pooler_hidden_size=64,
    id2label=dict(enumerate(["contradiction", "entailment", "neutral"])),
    label2id={"contradiction": 0, "entailment": 1, "neutral": 2},
    relative_attention=True,
    position_biased_input=False,
    position_buckets=256,
    pos_att_type=["p2c", "c2p"],
    norm_rel_ebd="layer_norm",
    share_att_key=True,
)
rng = random.Random(0)
TEXTS = ["".join(rng.choices(LETTERS, k=rng.randint(1, 40))) for _ in range(60)]
PAIRS = list(zip(TEXTS, reversed(TEXTS), strict=True))


def reference(folder, model_class, config, inputs):
    """Save a random model, and return its float output for each input alone."""
    torch.manual_seed(0)
    model = model_class.from_config(config).eval()
    model.save_pretrained(folder)
    vocabulary = {token: i for i, token in enumerate(["?", "_", "<", ">", *LETTERS])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.FixedLength(1)
    tokenizer.post_processor = processors.BertProcessing((">", 3), ("<", 2))
    tokenizer.save(str(folder / "tokenizer.json"))
    with torch.no_grad():
        return [model(torch.tensor([e.ids]))[0][0] for e in tokenizer.encode_batch(inputs)]


def assert_close(ours, theirs):
    """The error is small beside what tells one input from another."""
    assert (ours - theirs).abs().mean() < 0.1 * theirs.std(0).mean()


def test_sentence_and_piece_vectors_match_bert(tmp_path):
    config = transformers.BertConfig(**SIZES)
    states = reference(tmp_path, transformers.AutoModel, config, [*TEXTS, *LETTERS])
    expected = torch.nn.functional.normalize(torch.stack([state.mean(0) for state in states]))
    model = MiniLM(tmp_path)
    assert_close(model.encode(TEXTS), expected[: len(TEXTS)])
    assert_close(model.encode_pieces()[4:], expected[len(TEXTS) :])


def test_scores_match_roberta(tmp_path):
    config = transformers.RobertaConfig(**SIZES, num_labels=1)
    logits = reference(tmp_path, transformers.AutoModelForSequenceClassification, config, PAIRS)
    teacher = ScoreTeacher(tmp_path)
    assert_close(torch.tensor(teacher(PAIRS)), 5 * torch.cat(logits).sigmoid())
    assert teacher.fits("a" * (MAX_TOKENS - 4), "b")
    assert not teacher.fits("a" * (MAX_TOKENS - 3), "b")


@pytest.mark.filterwarnings("ignore:.*torch.jit.script")
def test_entailment_matches_deberta(tmp_path):
    logits = reference(tmp_path, transformers.AutoModelForSequenceClassification, DEBERTA, PAIRS)
    teacher = EntailmentTeacher(tmp_path)
    expected = (torch.stack(logits) / 1.5).softmax(1)[:, [1, 0]]
    assert_close(torch.tensor([teacher(*pair) for pair in PAIRS]), expected)


@pytest.mark.filterwarnings("ignore:.*torch.jit.script")
def test_deberta_in_int8_reads_far_positions_and_both_ways_as_transformers_does(tmp_path):
    texts = ["".join(rng.choices(LETTERS, k=length)) for length in [250] * 6 + [3] * 6]
    pairs = [pair for a, b in pairwise(texts) for pair in ((a, b), (b, a))]
    logits = reference(tmp_path, transformers.AutoModelForSequenceClassification, DEBERTA, pairs)
    judge = Deberta(tmp_path, deberta_graph(tmp_path), graph_weights(tmp_path, {}))
    found = torch.cat([torch.tensor(judge.logits(pair, pair[::-1])) for pair in pairs[::2]])
    assert_close(found, torch.stack(logits)[:, [1, 2, 0]])
    assert judge.logits(pairs[1])[0].tolist() == pytest.approx(found[1].tolist(), abs=1e-5)
    assert judge.fits("a" * 508, "b") and not judge.fits("a" * 509, "b")


@pytest.mark.filterwarnings("ignore:.*torch.jit.script")
def test_the_trained_judge_is_deberta_and_the_runtime_adds_its_adapter(tmp_path):
    logits = reference(tmp_path, transformers.AutoModelForSequenceClassification, DEBERTA, PAIRS)
    network, graph = AdaptedDeberta(tmp_path), deberta_graph(tmp_path)
    plain = Deberta(tmp_path, graph, graph_weights(tmp_path, {}))
    ids = [torch.tensor([plain.tokens(*pair)]) for pair in PAIRS]
    before = torch.cat(list(map(network, ids)))
    assert_close(before, torch.stack(logits)[:, [1, 2, 0]])
    for weight in network.parameters():
        torch.nn.init.normal_(weight, std=0.15)
    after = torch.cat(list(map(network, ids)))
    adapted = Deberta(tmp_path, graph, graph_weights(tmp_path, network.adapter()))
    assert_close(torch.tensor([adapted.logits(pair)[0].tolist() for pair in PAIRS]), after)
    with pytest.raises(AssertionError):
        assert_close(after, before)
