import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skelsim.text.analysis import Text
from skelsim.text.case import case_clash, name_parts
from skelsim.text.words import word_keys


def forms(text):
    return Text(text).forms


def clashes(a, b):
    keys = ("", *word_keys(a))
    assert word_keys(a) == word_keys(b)
    return any(map(case_clash, forms(a), forms(b), keys, keys))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Call getUserName in the API.", "Call getUserName in the API ."),
        ("use ls -R, not 40mW", "use ls - R , not 40mW"),
        ("I can't see Oslo", "I can not see Oslo"),
        ("We dont ship to Oslo", "We do not ship to Oslo"),
        ("Won’t fit 2 MΩ", "will not fit 2 MΩ"),
        ("a ＧＢ of Caf\u0065\u0301 da\u200bTa", "a GB of Café daTa"),
    ],
)
def test_forms_keep_capitals(text, expected):
    assert forms(text) == tuple(expected.split())


@pytest.mark.parametrize("text", ["all in lower case, 8 gb", "ALL IN CAPITALS, 8 GB", "12 + 3"])
def test_a_text_in_one_case_gives_its_keys(text):
    analysed = Text(text)
    assert analysed.forms is analysed.keys


PIECES = st.sampled_from(
    ["Do", "nt", "n't", "CAN", "not", "Wo", " ", "\t", "1.5", "aB", "½", "İ", "`"]
)


@settings(derandomize=True, max_examples=300)
@given(st.lists(PIECES | st.text(max_size=2), max_size=8).map("".join))
def test_every_key_has_a_form_that_differs_only_in_case(text):
    for form, key in zip(forms(text), word_keys(text), strict=True):
        assert form == key or form.casefold() == key


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("draws 5 mW", "draws 5 MW"),
        ("draws 5mW", "draws 5MW"),
        ("a 3 mΩ shunt", "a 3 MΩ shunt"),
        ("at 2 mPa", "at 2 MPa"),
        ("in pJ", "in PJ"),
        ("has 16 Gb", "has 16 GB"),
        ("at 50 Mbps", "at 50 MBps"),
        ("use 5 mM", "use 5 mm"),
        ("traces of CO", "traces of Co"),
        ("etched in HF", "etched in Hf"),
        ("add CoCl2", "add COCl2"),
        ("grep -v", "grep -V"),
    ],
)
def test_case_that_changes_the_meaning_clashes(a, b):
    assert clashes(a, b) and clashes(b, a)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("the api is down", "The API Is Down"),
        ("has 8 gb", "has 8 GB"),
        ("has 8 gb", "has 8 Gb"),
        ("has 8 kB", "has 8 KB"),
        ("draws 5 mw", "draws 5 MW"),
        ("take 5 mg", "take 5 MG"),
        ("take 5 Mg", "take 5 mg"),
        ("add 5 mL", "add 5 ML"),
        ("draws 500 mA", "draws 500 MA"),
        ("the pH level", "the PH level"),
        ("at 3 GHz", "at 3 Ghz"),
        ("No, it is In use", "NO, it is IN use"),
        ("the Cops came", "the COPS came"),
        ("a PoC for NiFi on Mac OS", "a POC for NIFI on Mac Os"),
        ("too much Co2", "too much CO2"),
        ("on GitHub", "on Github"),
        ("plan b", "plan B"),
        ("a Follow-Up", "a follow-up"),
    ],
)
def test_careless_case_does_not_clash(a, b):
    assert not clashes(a, b) and not clashes(b, a)


@pytest.mark.parametrize(
    ("form", "parts"),
    [
        ("getUserName", "get user name"),
        ("S3AInputStream", "s 3 a input stream"),
        ("ListObjectsV2", "list objects v 2"),
        ("parseHTTPResponse", "parse http response"),
        ("listURLsByHost", "list urls by host"),
        ("sha256", "sha 256"),
        ("APIs", "apis"),
        ("London", "london"),
        ("NASA", "nasa"),
        ("40mW", "40mw"),
        ("Café", "café"),
        ("?", "?"),
    ],
)
def test_a_code_name_falls_into_its_parts(form, parts):
    assert name_parts(form) == tuple(parts.split())
