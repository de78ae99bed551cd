from types import SimpleNamespace

import pytest

from skelsim import Comparison, Reason
from skelsim.jobs.opposites import are_opposites

VERBS = "track", "cancel", "lost"


class Roles:
    def skeleton(self, text):
        roles = ["predicate" if word in VERBS else "object" for word in text.split()]
        return SimpleNamespace(words=[SimpleNamespace(role=role) for role in roles])


@pytest.mark.parametrize(
    ("a", "b", "reason", "same", "expected"),
    [
        ("log in", "log out", Reason("antonym", "in", "out"), 0.3, True),
        ("speed it up now", "slow the talk down", Reason("antonym", "up", "down"), 0.01, True),
        ("keep my score up", "stop it going down", Reason("antonym", "up", "down"), 0.3, False),
        ("my shop", "my offline shop", Reason("antonym", "shop", "offline"), 0.01, False),
        ("from on to off", "from off to on", Reason("antonym", "on", "off"), 0.01, True),
        ("I received it", "I did not receive it", Reason("negation", "", "not"), 0.01, True),
        ("where is my box", "my box has not come", Reason("negation", "", "not"), 0.01, False),
        ("Ann paid Bo", "Bo paid Ann", Reason("roles", "Ann … Bo", "Bo … Ann"), 0.01, True),
        ("send 5 euros", "send 9 euros", Reason("number", "5", "9", (1,), (1,)), 0.01, False),
        ("track it", "cancel it", Reason("content", "track", "cancel", (0,), (0,)), 0.01, True),
        ("I lost it", "cancel it", Reason("content", "lost", "cancel", (1,), (0,)), 0.01, False),
        ("play jazz", "play rock", Reason("content", "jazz", "rock", (1,), (1,)), 0.01, False),
    ],
)
def test_a_reversal_counts_and_a_detail_does_not(a, b, reason, same, expected):
    comparison = Comparison(2.0, same, "different", (reason,), (), contradicts=0.6)
    assert are_opposites(a, b, comparison, Roles()) == expected
