"""How often a model's skeletons agree with the parse-derived ones, on SICK's validation words.

python benchmarks/skeletons.py MODEL --data $DATA
"""

import argparse
from pathlib import Path

import skelsim
from skelsim.tables import read_labelled
from skelsim.training.reference import reference_skeletons


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model")
    parser.add_argument("--data", type=Path, required=True)
    arguments = parser.parse_args()
    model, references = skelsim.load(arguments.model), reference_skeletons()
    pairs = read_labelled(arguments.data / "sick" / "SICK_trial.txt")
    agreed = [
        word.in_skeleton == (bit == "1")
        for pair, *texts in zip(pairs.ids, pairs.texts_a, pairs.texts_b, strict=True)
        for text, bits in zip(texts, references[int(pair)], strict=True)
        for word, bit in zip(model.skeleton(text).words, bits, strict=True)
    ]
    print(f"{sum(agreed) / len(agreed):.1%} of {len(agreed):,} words")


if __name__ == "__main__":
    main()
