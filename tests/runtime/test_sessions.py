import threading
import time
from concurrent.futures import ThreadPoolExecutor
from operator import truediv

import pytest

from skelsim.runtime.sessions import in_turns, out_of_turn


def test_one_thread_at_a_time_has_its_turn():
    inside = []

    def company():
        inside.append(1)
        time.sleep(0.002)
        others = len(inside) - 1
        inside.pop()
        return others

    def work(_):
        before = company()
        out_of_turn(time.sleep, 0.001)
        return before + company()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(in_turns(work), range(12))) == [0] * 12


def test_threads_out_of_turn_run_side_by_side():
    all_three = threading.Barrier(3, timeout=10)

    def work(_):
        return out_of_turn(all_three.wait)

    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(in_turns(work), range(3))) == [0, 1, 2]


def test_an_error_out_of_turn_leaves_the_turn_free():
    def inverse(number):
        return out_of_turn(truediv, 1, number)

    work = in_turns(inverse)
    with pytest.raises(ZeroDivisionError):
        work(0)
    assert work(4) == 0.25
    assert inverse(2) == 0.5
