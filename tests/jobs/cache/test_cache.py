import random
import time
from types import SimpleNamespace

import pytest
from openai.types.chat import ChatCompletionMessage
from pydantic import BaseModel, SecretStr

from skelsim import Cache, Hit
from skelsim.errors import InputError

ASKED, REWORDED, DENIED = "cancel my order", "please cancel my order", "do not cancel my order"
PREAMBLE = " ".join(f"Rule {n} says that the agent must be polite." for n in range(200))


@pytest.fixture
def cache(model):
    return Cache(None, model)


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=time.time())

    def ticking():
        clock.now += 1e-4
        return clock.now

    monkeypatch.setattr("skelsim.jobs.cache.cache.time", SimpleNamespace(time=ticking))
    return clock


class Tenant(BaseModel):
    """Any two are equal as JSON, which masks the key."""

    key: SecretStr


def chat(*turns):
    return [{"role": role, "content": content} for role, content in turns]


def test_the_verdict_decides_and_not_the_vector(cache):
    cache.put(ASKED, {"done": [True]})
    assert cache.get(ASKED) == Hit({"done": [True]}, ASKED, 1)
    assert cache.model.compared == []
    assert cache.get(REWORDED) == Hit({"done": [True]}, ASKED, 0.75)
    assert cache.get(f"not {ASKED}") is None


def test_a_prompt_stored_again_has_its_new_answer(cache):
    for answer in range(300):
        cache.put(ASKED, answer)
        assert cache.get(ASKED).answer == cache.get(REWORDED).answer == answer
    assert len(cache) == 1


def test_scopes_never_see_each_other(cache):
    scopes = [None, "", "null", "1", 1, True, 0, [1], {"a": 1, "b": 2}, {"a": 2, "b": 1}]
    for answer, scope in enumerate(scopes):
        assert cache.get(REWORDED, scope) is None
        cache.put(ASKED, answer, scope)
    assert [cache.get(REWORDED, scope).answer for scope in scopes] == list(range(10))
    assert cache.get(ASKED, {"b": 2, "a": 1}).answer == 8
    cache.clear(0)
    cache.delete(ASKED, "1")
    assert [scope for scope in scopes if not cache.get(REWORDED, scope)] == ["1", 0]
    cache.clear()
    assert len(cache) == 0


def test_after_a_delete_that_prompt_is_not_answered(cache):
    for word in "abcdefg":
        cache.put(f"{ASKED} {word}", word)
    cache.put("where is it", "here")
    assert cache.delete(ASKED) == 7
    assert (cache.get(ASKED), len(cache), cache.delete(ASKED)) == (None, 1, 0)


def test_entries_that_are_gone_do_not_crowd_out_a_live_one(cache):
    cache.put(ASKED, "live")
    for spaces in range(1, 300):
        cache.put(f"not {REWORDED}{' ' * spaces}", "gone")
    cache.get("anything")
    assert cache.delete(f"not {REWORDED} x y") == 299
    assert cache.get(REWORDED).answer == "live"


def test_an_entry_expires_by_the_shortest_ttl_however_often_it_is_read(model, clock, tmp_path):
    cache = Cache(tmp_path / "c", model, ttl=60)
    cache.put(ASKED, 1)
    cache.put("brief one", 2, ttl=5)
    clock.now += 59
    assert cache.get(REWORDED) and not cache.get("brief one") and len(cache) == 1
    assert Cache(tmp_path / "c", model, ttl=30).get(ASKED) is None
    clock.now += 2
    for reader in (cache, Cache(tmp_path / "c", model)):
        assert (reader.get(ASKED), reader.get(REWORDED), len(reader)) == (None, None, 0)


@pytest.mark.parametrize("seed", range(3))
def test_any_order_of_calls_on_one_file_acts_as_a_dict_in_order_of_use(
    model, clock, tmp_path, seed
):
    chance, kept = random.Random(seed), {}
    caches = [Cache(tmp_path / "c", model, max_entries=70) for _ in range(2)]
    for step in range(700):
        cache, n, roll = chance.choice(caches), chance.randrange(120), chance.random()
        prompt = f"a{n} b{n} c{n}"
        if roll < 0.55:
            cache.put(prompt, step)
            kept.pop(n, None)
            kept = dict([*kept.items(), (n, step)][-70:])
        elif roll < 0.6:
            assert cache.delete(prompt) == (kept.pop(n, None) is not None)
        else:
            hit = cache.get(prompt + chance.choice(["", " please"]))
            assert (hit and hit.answer) == kept.get(n)
            if hit:
                kept[n] = kept.pop(n)
        assert len(cache) == len(kept)


def test_only_the_last_user_message_may_be_reworded(cache):
    def turns(system="be very brief", first="hello there you", last=ASKED, after=()):
        said = ("system", system), ("user", first), ("assistant", "Hi."), ("user", last)
        return chat(*said, *after)

    cache.put(asked := turns(), "done")
    assert asked == turns() == cache.get(turns(last=REWORDED)).prompt
    assert cache.get(turns(last=f"not {ASKED}")) is None
    assert cache.get(turns(system="please be very brief")) is None
    assert cache.get(turns(first="hello there you all")) is None
    assert cache.get(turns(after=[("tool", "shipped")])) is None
    assert cache.get(ASKED) is None
    as_object = ChatCompletionMessage(role="assistant", content="Hi.")
    assert cache.get([*asked[:2], as_object, asked[3]])


def test_a_text_is_one_user_message_and_a_picture_must_be_equal(cache):
    def shown(text, picture):
        blocks = [{"type": "text", "text": text}, {"type": "image_url", "image_url": picture}]
        return chat(("user", blocks))

    cache.put(ASKED, "plain")
    cache.put(shown(ASKED, "a.png"), "shown")
    assert cache.get(chat(("user", REWORDED))).answer == "plain"
    assert cache.get(shown(REWORDED, "a.png")).answer == "shown"
    assert cache.get(shown(ASKED, "b.png")) is None


@pytest.mark.parametrize(
    "template",
    [
        PREAMBLE + " {}",
        PREAMBLE[:400] + "\n{}",
        PREAMBLE + "\n\n{}\nBe brief. Do be kind.\nAnswer:",
        "{}\n\n" + PREAMBLE,
    ],
    ids=["before", "shorter", "around", "after"],
)
def test_a_long_template_is_not_compared_and_hides_no_word(cache, template):
    for n in range(30):
        cache.put(template.format(f"Open a{n} b{n} c{n} now"), n)
    assert cache.get(template.format("Open a7 b7 c7 right now")).answer == 7
    assert cache.get(template.format("Open not a7 b7 c7 now")) is None
    assert max(len(a + b) for a, b in cache.model.compared) < 150
    assert cache.get(template.replace("5 says", "5 says not").format("Open a7 b7 c7 now")) is None


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "prompt",
    [
        "",
        " \n",
        "word " * 50_000,
        "x" * 5000,
        "今天下雨",
        "cut \ud83d \0",
        [],
        chat(("user", None)),
    ],
    ids=range(8),
)
def test_a_prompt_that_can_not_be_compared_is_matched_exactly(base, prompt):
    cache = Cache(None, base)
    assert cache.get(prompt) is None
    cache.put(prompt, prompt)
    assert cache.get(prompt) == Hit(prompt, prompt, 1)
    assert cache.get(f"{prompt} 不") is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda cache: cache.put(None, 1), "a prompt is a text, or a list of messages"),
        (lambda cache: cache.get(["a", "b"]), "a prompt is a text"),
        (lambda cache: cache.put(ASKED, {1}), "the answer must be.*holds a set"),
        (lambda cache: cache.put(ASKED, 1, object()), "the scope must be"),
        (lambda cache: cache.get(ASKED, Tenant(key="acme")), "the scope must be"),
        (lambda cache: cache.put(ASKED, 1, ttl=0), "ttl must be"),
        (lambda cache: Cache(None, cache.model, ttl="1h"), "ttl must be"),
        (lambda cache: Cache(None, cache.model, max_entries=0), "max_entries must be"),
        (lambda cache: Cache(None, type(cache.model)(has_verdict=False)), "needs a verdict"),
    ],
)
def test_a_bad_call_changes_nothing(cache, call, message):
    cache.put(ASKED, "kept")
    with pytest.raises(InputError, match=message):
        call(cache)
    assert (cache.get(ASKED).answer, len(cache)) == ("kept", 1)


def test_base_finds_one_order_among_those_with_the_same_digits(base):
    cache, chance = Cache(None, base), random.Random(0)
    orders = sorted({"".join(chance.sample("123456", 6)) for _ in range(400)})
    for order in orders:
        cache.put(f"Where is my order {order}?", order)
    asked = orders[::10]
    assert [cache.get(f"where is my order {order}?").answer for order in asked] == asked
    assert cache.get("Where is my order 123457?") is None


def test_base_serves_rewordings_and_not_their_opposites(base):
    rows = [
        ("Cancel my order.", "Please cancel my order.", "Don't cancel my order."),
        ("How do I reset my password?", "How can I reset my password?", "How do I reset my PIN?"),
        ("Lock the back door.", "Please lock the back door.", "Unlock the back door."),
        ("Where is my parcel?", "Where's my parcel?", "Where is my refund?"),
        ("Send 50 euros to Ann.", "Send fifty euros to Ann.", "Send 15 euros to Ann."),
        ("How do I turn on alerts?", "How can I turn alerts on?", "How do I turn off alerts?"),
    ]
    cache = Cache(None, base)
    for stored, _, _ in rows:
        cache.put(stored, stored)
    assert sum(getattr(cache.get(same), "answer", "") == stored for stored, same, _ in rows) >= 5
    assert sum(cache.get(other) is None for _, _, other in rows) >= 5
