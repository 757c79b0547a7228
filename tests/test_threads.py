import pytest

from stancegraph.threads import THREADS, in_threads, with_progress


def test_results_come_in_order_with_progress():
    said = []
    assert list(with_progress(abs, [-3, -1, -2, -4], said.append)) == [3, 1, 2, 4]
    assert said == ["25%", "50%", "75%", "100%"]


def test_a_failure_ends_the_work():
    begun = []

    def work(number):
        begun.append(number)
        return 1 / number

    with pytest.raises(ZeroDivisionError):
        list(in_threads(work, range(1000)))
    assert len(begun) <= THREADS + 1
