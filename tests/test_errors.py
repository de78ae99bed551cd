from concurrent.futures import ThreadPoolExecutor

import pytest

from skelsim.errors import SkelsimWarning, hushed, warn


def test_hushing_one_thread_leaves_the_warnings_of_others():
    with pytest.warns(SkelsimWarning) as caught, ThreadPoolExecutor(1) as pool:
        with hushed():
            warn("dropped")
            pool.submit(warn, "from another thread").result()
        warn("afterwards")
    assert [str(warning.message) for warning in caught] == ["from another thread", "afterwards"]
