import threading

import pytest
from PySide6.QtCore import QObject

from analysis.errors import InputError
from analysis.step import Step
from gui.jobs import Jobs, State, Task
from tests.driving import wait_until


@pytest.fixture
def task(application):
    owner = QObject()
    jobs = Jobs(owner)
    yield Task(jobs, "Testing")
    jobs.shut_down()


def gated(value, gate, work):
    yield f"part of {value}"
    while not gate.wait(0.001):
        work.check()
    yield value


def test_partial_results_arrive_and_survive_a_stop(task):
    gate = threading.Event()
    task.request(gated, "a", gate)
    wait_until(lambda: task.value == "part of a")
    task.stop()
    assert (task.state, task.value, task.complete) == (State.STOPPED, "part of a", None)
    gate.set()
    task.run()
    wait_until(lambda: task.state is State.DONE)
    assert task.complete == "a"


def test_a_replaced_job_cannot_deliver(task):
    old, new = threading.Event(), threading.Event()
    task.request(gated, "old", old)
    wait_until(lambda: task.value)
    seen = []
    task.changed.connect(lambda: seen.append(task.value))
    task.request(gated, "new", new)
    old.set()
    new.set()
    wait_until(lambda: task.state is State.DONE)
    assert set(seen) <= {None, "part of new", "new"}
    task.request(gated, "new", new)
    assert task.state is State.DONE


def test_long_work_waits_for_run(task):
    task.follow(Step, "Waiting", lambda value, work: value, (7,), lambda work: 60.0)
    wait_until(lambda: task.state is State.WAITING)
    assert (task.value, task.estimated_seconds) == (None, 60)
    task.run()
    wait_until(lambda: task.complete == 7)


def test_bad_input_becomes_a_message(task):
    def refuse(work):
        raise InputError("No rows.")

    task.request(refuse)
    wait_until(lambda: task.state is State.FAILED)
    assert task.error == "No rows."
