import pytest

from skelsim.errors import InputError
from skelsim.testing import assert_same, assert_supported


def test_a_rewording_passes():
    assert_same("The tenant sued the landlord.", "The landlord was sued by the tenant.")


def test_a_failure_has_both_texts_and_the_reason():
    with pytest.raises(AssertionError) as failure:
        assert_same("Rent is due on 3 May.", "Rent is due on 8 May.")
    lines = [" ".join(line.split()) for line in str(failure.value).splitlines()]
    assert lines[1:3] == ["actual: 'Rent is due on 3 May.'", "expected: 'Rent is due on 8 May.'"]
    assert "reason: number: 3 May → 8 May" in lines


def test_a_threshold_replaces_the_verdict():
    pair = "The tenant sued the landlord.", "The landlord was sued by the tenant."
    with pytest.raises(AssertionError):
        assert_same(*pair, threshold=1)
    with pytest.raises(InputError, match="threshold"):
        assert_same(*pair, threshold=5)


def test_a_failed_claim_shows_only_the_sentences_that_fail():
    source = "Pets are welcome. Rent is due on 3 May."
    assert_supported(source, "Pets are welcome.", "base")
    with pytest.raises(AssertionError, match="the claim is contradicted") as failure:
        assert_supported(source, "Pets are welcome. Rent is due on 8 May.", "base")
    assert [line.strip() for line in str(failure.value).splitlines()[1:]] == [
        "contradicted: 'Rent is due on 8 May.'",
        "evidence: 'Rent is due on 3 May.'",
        "reason:   number: 3 May → 8 May",
    ]
