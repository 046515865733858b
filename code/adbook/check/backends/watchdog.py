"""Abandon a call that does not return at a point that the checker chose.

A thread looks at the call in progress ten times a second. When the call is
overdue, it has Python raise an exception inside it, as Ctrl-C would. This
needs no signal, so it works in any thread and on any system.
"""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import TypeVar

T = TypeVar("T")
TICK = 0.1  # seconds between two looks
FLOOR = 5.0  # seconds that any call may take
MULTIPLE = 20  # of the slowest call at the caller's own arguments
# Time in these modules is not f's: compilers, imports and debuggers.
UNCOUNTED = (
    "jax._src.compiler.",
    "jax._src.interpreters.mlir.",
    "torch._dynamo.convert_frame.",
    "torch._inductor.compile_fx.",
    "torch.utils.cpp_extension.",
    "numba.core.compiler.",
    "triton.compiler.",
    "importlib.",
    "bdb.",
    "_pydevd_bundle.",
)
# These may be halfway through changing a setting: wait for f's own code.
DELICATE = "jax.", "torch.", "contextlib.", "threading.", "adbook.check."
CALLBACK = "jax._src.callback."


class Overdue(BaseException):
    """Raised inside f, whose `except Exception` does not catch it."""


def _modules(top: FrameType) -> Iterator[str]:
    """Name the modules that a call is in, the innermost first."""
    for frame, _ in traceback.walk_stack(top):
        yield f"{frame.f_globals.get('__name__')}."
        if frame.f_code is Watchdog.timed.__code__:
            return  # the check itself may run in an import, or a debugger


def _stacks() -> dict[int, list[str]]:
    frames = sys._current_frames()
    del frames[threading.get_ident()]  # or they would stay alive, in a cycle
    return {thread: list(_modules(top)) for thread, top in frames.items()}


def _callbacks(stacks: dict[int, list[str]]) -> list[int]:
    """List the threads of its own in which XLA is running a callback."""
    return [
        thread
        for thread, stack in stacks.items()
        if CALLBACK in stack and stack[-1].startswith("jax.")
    ]


def _outwait_callbacks() -> None:
    """XLA reports the first that fails: the rest must be interrupted too."""
    time.sleep(TICK)
    while _callbacks(_stacks()):
        time.sleep(TICK)


def _give_up() -> None:
    # Python delivers a pending exception on entering a function, so none is
    # left to go off later, in the checker.
    raise Overdue


class Watchdog:
    """Times the calls of the code under test.

    Attributes:
        is_running: Whether a call is in progress.
        is_armed: Whether an overdue call is interrupted. Otherwise, the time
            that calls take sets the allowance.
        has_fired: Whether the call in progress has been interrupted.
    """

    def __init__(self) -> None:
        self.is_running = self.is_armed = self.has_fired = False
        self._calls, self._slowest = 0, 0.0
        self._caller, self._lock = threading.get_ident(), threading.Lock()

    def timed(self, action: Callable[[], T]) -> T:
        """Return the result of a call, or raise `Overdue`."""
        self._calls += 1
        self.has_fired = False
        try:
            self.is_running = True
            found = action()
        except Exception:  # JAX wraps what a callback raises
            if not self.has_fired:
                raise
            _outwait_callbacks()
        finally:
            self.is_running = False
            with self._lock:  # an interruption may be under way
                pass
        if self.has_fired:
            _give_up()
        return found

    def _interrupt(self, call: int, thread: int) -> None:
        with self._lock:
            if self.is_running and self._calls == call:
                self.has_fired = True
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread), ctypes.py_object(Overdue)
                )

    def _watch(self, done: threading.Event, has_callbacks: bool) -> None:
        # Counting looks leaves out the time for which the process is stopped.
        call, spent = 0, 0.0
        while not done.wait(TICK):
            if not self.is_running or self._calls != call:
                call, spent = self._calls, 0.0
                continue
            stacks = _stacks()
            others = _callbacks(stacks) if has_callbacks else []
            threads = others or [self._caller]
            names = (name for thread in threads for name in stacks[thread])
            if any(name.startswith(UNCOUNTED) for name in names):
                continue
            spent += TICK
            if not self.is_armed:
                self._slowest = max(self._slowest, spent + TICK)
                continue
            allowance = max(FLOOR, MULTIPLE * self._slowest)
            for thread in threads:
                is_delicate = stacks[thread][0].startswith(DELICATE)
                if spent > allowance * (2 if is_delicate else 1):
                    self._interrupt(call, thread)

    @contextmanager
    def watching(self, has_callbacks: bool) -> Iterator[None]:
        done = threading.Event()
        thread = threading.Thread(
            target=self._watch, args=(done, has_callbacks), daemon=True
        )
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()
