"""Warm worker processes that can be stopped at a deadline.

A call into Z3, FLINT or sympy cannot be interrupted from Python, so work with a time limit runs in a child
that is killed when the limit passes. The children are plain subprocesses: unlike `multiprocessing`, they
neither fork a threaded parent nor import the user's script again.
"""

import atexit
import gc
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# Ctrl-C reaches the whole process group; the parent answers it by killing its workers.
_START = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path[:] = sys.argv[1:];"
    " from symbounds.workers import _serve; _serve()"
)


class Stopped(Exception):
    """The work did not finish: its deadline passed, or its process died."""


class _Worker:
    def __init__(self) -> None:
        self.parent = os.getpid()
        self.process = subprocess.Popen(
            [sys.executable, "-c", _START, *sys.path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def call(self, function: Callable[..., Any], arguments: tuple[Any, ...], seconds: float) -> Any:
        """Return (raised, result). Importing the function's module does not count against the time."""
        requests, replies = self.process.stdin, self.process.stdout
        assert requests and replies
        timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), self.process.kill)
        timer.daemon = True
        try:
            requests.write(pickle.dumps((function, arguments)))
            requests.flush()
            pickle.load(replies)
            timer.start()
            return pickle.load(replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise Stopped from None
        finally:
            timer.cancel()

    def stop(self) -> None:
        _alive.discard(self)
        if self.parent == os.getpid():
            self.process.kill()
            self.process.wait()
            with suppress(OSError):
                self.process.communicate()


class _Team:
    """The workers that the threads of one `in_parallel` are waiting for."""

    def __init__(self) -> None:
        self.busy: set[_Worker] = set()
        self.dismissed = False

    def dismiss(self) -> None:
        self.dismissed = True
        for worker in list(self.busy):
            worker.process.kill()


_team: ContextVar[_Team] = ContextVar("team")
_alive: set[_Worker] = set()
_idle: list[_Worker] = []
_lock = threading.Lock()


def _take_worker() -> _Worker:
    with _lock:
        while _idle:
            worker = _idle.pop()
            if worker.parent == os.getpid() and worker.process.poll() is None:
                return worker
        worker = _Worker()
        _alive.add(worker)
        return worker


@atexit.register
def _kill_all() -> None:
    while _idle:
        _idle.pop().stop()
    for worker in list(_alive):
        if worker.parent == os.getpid():
            worker.process.kill()
            worker.process.wait()


def run_with_deadline(function: Callable[..., R], *arguments: Any, seconds: float) -> R:
    """Call a module-level function in a worker; raise `Stopped` if it has not returned after `seconds`."""
    worker, team = _take_worker(), _team.get(None) or _Team()
    try:
        team.busy.add(worker)
        if team.dismissed:
            raise Stopped
        raised, result = worker.call(function, arguments, seconds)
    except BaseException:
        worker.stop()
        raise
    finally:
        team.busy.discard(worker)
    _idle.append(worker)
    if raised:
        raise result
    answer: R = result
    return answer


def interrupted() -> bool:
    """Whether this thread works for an `in_parallel` whose caller has stopped reading."""
    return (team := _team.get(None)) is not None and team.dismissed


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Map, in order, with a thread for each core. It gains when `function` calls `run_with_deadline`.

    Once the caller stops reading, on Ctrl-C for instance, the work that is under way is stopped too.
    """
    team = _Team()
    pool = ThreadPoolExecutor(cores(), initializer=_team.set, initargs=(team,))
    try:
        yield from pool.map(function, items)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        team.dismiss()


def _serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # Searches make many small objects and few cycles.
    gc.set_threshold(50_000)

    def send(message: object) -> None:
        replies.write(pickle.dumps(message))
        replies.flush()

    with suppress(EOFError, BrokenPipeError):
        while True:
            function, arguments = pickle.load(sys.stdin.buffer)
            send("started")
            try:
                reply = (False, function(*arguments))
            except Exception as error:
                reply = (True, error)
            send(reply)
    os._exit(0)
