"""Ctrl+C as a request to stop the work."""

import contextlib
import signal
import socket
import threading
from collections.abc import Iterator

from analysis.work import Work


@contextlib.contextmanager
def stopped_by_ctrl_c(work: Work) -> Iterator[None]:
    """A Python handler waits until the main thread has left its kernel, so another thread listens too."""
    reader, writer = socket.socketpair()  # on Windows no pipe can be made non-blocking
    writer.setblocking(False)

    def listen() -> None:
        with reader:
            while numbers := reader.recv(16):
                if signal.SIGINT in numbers:
                    work.cancel()

    handler = signal.signal(signal.SIGINT, lambda *_: work.cancel())
    wakeup = signal.set_wakeup_fd(writer.fileno())
    threading.Thread(target=listen, daemon=True).start()
    try:
        yield
    finally:
        signal.set_wakeup_fd(wakeup)
        signal.signal(signal.SIGINT, handler)
        writer.close()
