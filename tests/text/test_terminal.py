import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from skelsim.text.terminal import printable


def test_what_a_terminal_obeys_is_spelled_out_and_the_rest_stays():
    assert printable("\x1b]0;x\x07 café\t👩‍💻\nb") == r"\u001b]0;x\u0007 café 👩‍💻 b"
    assert printable("a\r\nb\rc\td", lines=True) == "a\r\nb\\u000dc\td"


@given(st.text(st.characters(categories=["Cc", "Cf", "Zl", "Ll"])))
def test_no_control_character_is_left(text):
    assert "Cc" not in map(unicodedata.category, printable(text))
