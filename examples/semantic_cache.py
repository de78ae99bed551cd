"""A cache in front of a language model, which reuses an answer only for the same meaning.

A threshold on the cosine would answer "Unlock the back door" with the reply to "Lock the back
door": the two are about the same thing. Here the vectors only shortlist, and the verdict decides.
"""

from collections.abc import Callable

import skelsim
from skelsim.results import describe


class SemanticCache:
    """Calls `answer` only for a prompt that means something new."""

    def __init__(self, answer: Callable[[str], str], model: skelsim.Model | None = None) -> None:
        self._answer = answer
        self._index = skelsim.Index(model)

    def ask(self, prompt: str) -> tuple[str, str]:
        """The answer, and where it came from."""
        matches = self._index.search(prompt, k=1, same_only=True)
        if matches:
            return matches[0].fields["answer"], f'hit on "{matches[0].text}"'
        answer = self._answer(prompt)
        self._index.add([prompt], fields=[{"answer": answer}])
        if nearest := matches.rejected:
            return answer, f'miss, not "{nearest.text}" ({describe(nearest.reasons)})'
        return answer, "miss"


if __name__ == "__main__":
    # Your call to a language model goes here.
    cache = SemanticCache(lambda prompt: f"Done: {prompt}")
    for prompt in ("Lock the back door", "Please lock the back door.", "Unlock the back door"):
        print(f"{prompt:<28} {cache.ask(prompt)[1]}")
