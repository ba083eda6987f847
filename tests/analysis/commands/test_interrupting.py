import signal
import time

from analysis.commands.interrupting import stopped_by_ctrl_c
from analysis.work import Work


def test_ctrl_c_stops_the_work_though_no_python_handler_does():
    work, before = Work(), signal.getsignal(signal.SIGINT)
    with stopped_by_ctrl_c(work):
        signal.signal(signal.SIGINT, lambda *_: None)  # as while the main thread is in a kernel
        signal.raise_signal(signal.SIGINT)
        deadline = time.monotonic() + 60
        while not work.stop[0] and time.monotonic() < deadline:
            time.sleep(0.01)
    assert work.stop[0] and signal.getsignal(signal.SIGINT) is before
