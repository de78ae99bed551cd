import runpy
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples" / "semantic_cache.py"


def test_the_cache_reuses_a_rewording_and_refuses_the_opposite(capsys):
    cache = runpy.run_path(str(EXAMPLE), run_name="__main__")["cache"]
    first, reworded, opposite = capsys.readouterr().out.splitlines()
    assert first.endswith("miss")
    assert reworded.endswith('hit on "Lock the back door"')
    assert 'miss, not "Lock the back door"' in opposite
    assert cache.ask("UNLOCK the back door")[0] == "Done: Unlock the back door"
