import numpy as np
import py3langid
import pytest

from factory.languages import ENGLISH, OTHERS, write_language_table
from skelsim.model.rules.unreadable import TABLE, foreign_lead


def test_the_shipped_table_is_what_the_factory_writes(tmp_path):
    write_language_table(tmp_path / "table.npz")
    np.testing.assert_equal(dict(np.load(tmp_path / "table.npz")), dict(np.load(TABLE)))


@pytest.mark.parametrize(
    "text",
    ["pago rechazado", "płatność odrzucona", "staphylococcus aureus", "ha ha ha ha", "số 谢谢 да"],
)
def test_the_table_gives_the_lead_that_py3langid_does(text):
    scores = dict(py3langid.rank(text))
    lead = max(map(scores.get, OTHERS)) - max(map(scores.get, ENGLISH))
    assert foreign_lead(text.encode()) == pytest.approx(lead, abs=1e-3)
