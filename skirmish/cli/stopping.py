"""Ctrl-C and requests to end, as exceptions, so that drafts are removed and work in hand is saved."""

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import TracebackType

_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # no system has all four
_UNWINDING_SECONDS = 5


class Terminated(BaseException):
    """Unlike Ctrl-C, it cannot be taken to mean cancelling one question."""

    def __init__(self, number: int) -> None:
        self.number = number


def _stop(number: int) -> BaseException:
    return KeyboardInterrupt() if number == signal.SIGINT else Terminated(number)


@contextmanager
def heeding_signals() -> Iterator[None]:
    """A signal that the caller ignores or handles, as `nohup` does, is left so."""
    heard: list[tuple[int, float]] = []
    usual_hook, usual_printer = sys.unraisablehook, sys.excepthook

    def hear(number: int, _frame: object) -> None:
        heard.append((number, time.monotonic()))
        raise _stop(number)

    def try_again(lost: "sys.UnraisableHookArgs") -> None:
        """Python drops what is raised in a destructor or a callback, and the compiler runs many of those."""
        if heard and isinstance(lost.exc_value, KeyboardInterrupt | Terminated):
            timer = threading.Timer(0.01, signal.raise_signal, [heard[-1][0]])
            timer.daemon = True
            timer.start()
            restoring.callback(timer.cancel)
        elif not heard:  # a stop leaves objects half made
            usual_hook(lost)

    def print_unless_stopped(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """An extension that is stopped as it loads prints the traceback itself."""
        if not heard:
            usual_printer(kind, error, trace)

    with ExitStack() as restoring:
        if threading.current_thread() is threading.main_thread():
            for number in (getattr(signal, name) for name in _SIGNALS if hasattr(signal, name)):
                if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):
                    restoring.callback(signal.signal, number, signal.signal(number, hear))
            restoring.callback(setattr, sys, "unraisablehook", usual_hook)
            restoring.callback(setattr, sys, "excepthook", usual_printer)
            sys.unraisablehook, sys.excepthook = try_again, print_unless_stopped
        try:
            yield
        except Exception:  # libraries turn a stop into errors of their own, as NumPy does while it is imported
            if heard and time.monotonic() < heard[-1][1] + _UNWINDING_SECONDS:
                raise _stop(heard[-1][0]) from None
            raise
