"""A stored network, run on one batch at a time."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from skelsim.runtime.arrays import Keys
from skelsim.runtime.backbone import Backbone, backbone_file
from skelsim.runtime.deberta import open_deberta
from skelsim.runtime.folder import ARBITER, COMPARER, ENCODER, JUDGE, Arrays, Folder
from skelsim.runtime.forms import FormReader
from skelsim.runtime.opinions import OPINION_WIDTH, SecondOpinion
from skelsim.runtime.readers import Reader, SubwordReader, WordReader
from skelsim.runtime.sessions import Graph
from skelsim.text.analysis import Text

# What reasons and the arbiter need of the comparer's inputs.
_PASSED_ON = ("actions", "values", "values_clash", "lengths")


def open_reader(folder: Folder, threads: int = 1) -> Reader:
    """The reader that a model folder was trained with."""
    config, tables, adapter = folder.config, folder.section("input"), folder.section("adapter")
    if config.reader == "words":
        return WordReader(folder.vocabulary, tables, folder.lexicon)
    # The two large graphs open side by side.
    with ThreadPoolExecutor(1) as pool:
        opening = config.backbone and pool.submit(Backbone, backbone_file(config.backbone), threads)
        judge = config.judge and open_deberta(config.judge, folder.graphs[JUDGE], adapter)
    backbone = opening.result() if opening else None
    if not config.network.relations:
        return SubwordReader(folder.vocabulary, tables, folder.lexicon, backbone)
    reader = FormReader(folder.vocabulary, tables, folder.lexicon)
    reader.embedder = backbone
    if judge:
        reader.adapter, reader.second_opinion = adapter, SecondOpinion(judge)
    return reader


class Runtime:
    """The encoder (word input, PNet, SRM) and the comparer (SCM). Safe to share among threads."""

    def __init__(self, folder: Folder, reader: Reader) -> None:
        self.reader, lines = reader, folder.config.calibration
        self._lines = dict(lines, same=lines.entails)
        # Whether a text's vector is the same however it is cut into sentences.
        self.sums_words = folder.config.reader == "subwords" and not folder.config.backbone
        self._encoder = Graph(folder.graphs[ENCODER], folder.section("network.encoder"))
        comparer = folder.graphs[COMPARER], folder.section("network.comparer")
        self._comparer, self._one_pair_comparer = Graph(*comparer), Graph(*comparer, rows=2)
        if ARBITER in folder.graphs:
            self._arbiter = Graph(folder.graphs[ARBITER], folder.section("network.arbiter"))

    def words_of(self, text: Text) -> Keys:
        """The words as the reader takes them."""
        return text.forms if isinstance(self.reader, FormReader) else text.keys

    def encode(self, sentences: Sequence[Keys]) -> Arrays:
        """The reader's arrays, with the actions, and the sentence and word states."""
        arrays = self.reader.read(sentences)
        return arrays | self._encoder(arrays)

    def embed(self, sentences: Sequence[Keys]) -> np.ndarray:
        """From its keys, a vector that grows with each sentence, so that they can be summed."""
        if isinstance(self.reader, SubwordReader):
            return self.reader.embed(sentences)
        encoded = self.encode(sentences)
        return encoded["sentence"] * encoded["lengths"][:, None].astype(np.float32)

    def first_opinion(self, texts: Sequence[Text]) -> Arrays:
        """The comparer's outputs for the pairs (texts[0], texts[1]), (texts[2], texts[3]), ...

        They are the fields of `nn.tensors.Judgement`, PNet's actions and what is known of values.
        """
        sides = list(map(self.words_of, texts))
        row_of = {keys: row for row, keys in enumerate(dict.fromkeys(sides))}
        encoded = self.encode(list(row_of))
        if len(row_of) < len(sides):
            rows = np.array([row_of[keys] for keys in sides])
            encoded = {name: array[rows] for name, array in encoded.items()}
        inputs = self.reader.for_pairs(texts, encoded)
        comparer = self._one_pair_comparer if len(sides) == 2 else self._comparer
        return comparer(inputs) | {n: inputs[n] for n in _PASSED_ON if n in inputs}

    def compare(self, texts: Sequence[Text]) -> Arrays:
        """`first_opinion`, weighed against a second if the model takes one, and calibrated."""
        outputs = self.first_opinion(texts)
        if isinstance(self.reader, FormReader) and self.reader.second_opinion:
            opinions = np.zeros((len(texts) // 2, OPINION_WIDTH), np.float32)
            case = outputs | {f"first_{name}": array for name, array in outputs.items()}
            case["opinions"] = opinions
            # With no opinions yet, the arbiter says which pairs need one.
            if doubtful := np.flatnonzero(self._arbiter(case)["doubt"]).tolist():
                pairs = [(texts[2 * i].forms, texts[2 * i + 1].forms) for i in doubtful]
                opinions[doubtful] = self.reader.second_opinion(self.reader, pairs)
            outputs |= self._arbiter(case)
        for name in self._lines.keys() & outputs:
            scale, shift = self._lines[name]
            outputs[name] = scale * outputs[name] + shift
        return outputs
