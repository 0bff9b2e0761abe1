"""Ctrl-C, `kill` and a closed terminal all end a command the same way, so that it can finish its files."""

import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

_STOPPING = signal.SIGINT, signal.SIGTERM, signal.SIGHUP


class Interrupted(KeyboardInterrupt):
    """One of the signals has come."""

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.number = number


@contextmanager
def raising_signals() -> Iterator[None]:
    """Raise Interrupted in the block, wherever it is when a signal comes."""

    def interrupt(number: int, _: Any) -> None:
        raise Interrupted(number)

    with _handled_by(interrupt):
        yield


@contextmanager
def deferring_signals() -> Iterator[list[int]]:
    """Raise Interrupted only after the block. It can stop at a good place by watching the list of signals so far."""
    received: list[int] = []
    with _handled_by(lambda number, _: received.append(number)):
        yield received
    if received:
        raise Interrupted(received[0])


@contextmanager
def _handled_by(handler: Callable[[int, Any], None]) -> Iterator[None]:
    with ExitStack() as restoring:
        for number in _STOPPING:
            if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                restoring.callback(signal.signal, number, signal.signal(number, handler))
        yield
