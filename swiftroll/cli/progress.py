"""Stopping a long job cleanly."""

import os
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from swiftroll.api.progress import error_console
from swiftroll.errors import UserError
from swiftroll.store import saved_run

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
PATIENCE_SECONDS = (None, 10, 1)
"""How long the job has to stop by itself: before any signal, after one, and after two."""
INTERRUPTED = 130


@contextmanager
def catching_interrupts() -> Iterator[Callable[[], bool]]:
    """Turn Ctrl-C and a polite kill into a question, so that they never land inside a save.

    A game in an endless loop never asks it, and compiled code does not even run Python's signal
    handlers. So each signal also goes down a socket, to a thread that can end the program.
    """
    caught: list[int] = []
    listening, ringing = socket.socketpair()
    ringing.setblocking(False)
    guard = threading.Thread(target=_end_if_stuck, args=(listening,), daemon=True)
    guard.start()
    wakeup = signal.set_wakeup_fd(ringing.fileno())
    before = [signal.signal(number, lambda got, _: caught.append(got)) for number in STOP_SIGNALS]
    try:
        yield lambda: bool(caught)
    finally:
        for number, handler in zip(STOP_SIGNALS, before, strict=True):
            signal.signal(number, handler)
        signal.set_wakeup_fd(wakeup)
        ringing.close()
        guard.join()
        listening.close()


def _end_if_stuck(listening: socket.socket) -> None:
    """Returns once the other end is closed, which means that the job has ended by itself."""
    signals = 0
    with suppress(TimeoutError):
        while signals < len(PATIENCE_SECONDS):
            listening.settimeout(PATIENCE_SECONDS[signals])
            number = listening.recv(1)
            if not number:
                return
            signals += number[0] in STOP_SIGNALS
    try:
        try:
            saved_run.save_for_exit()
            outcome = "All that had finished is saved."
        except UserError as error:
            outcome = str(error)
        console = error_console()
        console.show_cursor()
        console.print(f"\nswiftroll: Stopped by force. Is a game in an endless loop? {outcome}")
    finally:
        os._exit(INTERRUPTED)
