import threading

import pytest

from analysis.errors import Cancelled
from analysis.wording import duration, number, rows_phrase
from analysis.work import Work


def test_results_come_in_order_whichever_thread_finishes_first():
    second_done = threading.Event()

    def square(item):
        second_done.wait() if item == 0 else second_done.set()
        return item * item

    assert list(Work(2).map(square, range(9))) == [item * item for item in range(9)]


@pytest.mark.parametrize("threads", [1, 3])
def test_an_interrupted_result_is_never_yielded(threads):
    work = Work(threads)
    with pytest.raises(Cancelled):
        next(work.map(lambda _: work.cancel(), range(1000)))


def test_the_time_left_counts_down_and_waits_for_enough_to_go_by(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr("analysis.work.compute_clock", lambda: clock[0])
    work, said = Work(), []
    for clock[0], done in ((2, 1), (10, 50), (14, None), (25, None), (30, 1)):
        if done:
            work.report(done, 100)
        said.append(work.status("A"))
    assert said[:4] == ["A… 2 s", "A, about 10 seconds left", "A, about 6 seconds left", "A… 25 s"]
    assert said[4] == "A… 30 s, about 50 minutes left"


def test_wording():
    assert [number(x) for x in (11.4452988, 123456.7, -1.5e-7, float("nan"))] == [
        "11.45",
        "123457",
        "-1.500e-07",
        "",
    ]
    assert rows_phrase([31, *range(1, 11), 40, 41]) == "rows 1–10, 31, 40 and 41"
    assert rows_phrase(range(1, 100, 2), most=2) == "rows 1, 3 and 48 more"
    assert (duration(0.2), duration(600)) == ("1 second", "10 minutes")
