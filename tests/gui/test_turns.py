import time

from PySide6.QtCore import QObject, QTimer
from shiboken6 import delete

from gui.turns import turns
from tests.driving import wait_until


def test_a_newer_piece_takes_the_place_of_its_namesake(qapp):
    owner, done = QObject(), []
    for name, value in (("a", 1), ("b", 2), ("a", 3)):
        turns().add(owner, lambda value=value: done.append(value), name)
    turns().finish()
    assert done == [3, 2]


def test_a_piece_goes_with_its_owner(qapp):
    owner, done = QObject(), []
    turns().add(owner, lambda: done.append(1))
    delete(owner)
    turns().finish()
    assert not done


def test_other_events_come_between_long_pieces(qapp):
    owner, done = QObject(), []

    def pieces():
        for number in range(3):
            done.append(number)
            QTimer.singleShot(0, lambda: done.append("event"))
            time.sleep(0.01)
            yield

    turns().run(owner, pieces())
    wait_until(lambda: not turns().busy)
    assert done == [0, "event", 1, "event", 2, "event"]
