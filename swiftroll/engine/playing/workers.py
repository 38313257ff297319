"""Other processes to run jobs in. Results never depend on how many there are.

They are not `multiprocessing`'s, whose workers import from the current folder, run the caller's
script a second time, and die of a Ctrl-C that comes while they start.
"""

import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import IO, Any, ParamSpec, Self, TypeVar

from swiftroll.engine.playing.blas import ONE_THREAD
from swiftroll.engine.playing.sending import ImportedModules, pickled, received
from swiftroll.errors import UserError

P = ParamSpec("P")
T = TypeVar("T")
Blame = Callable[[BaseException], str | None]

_START = f"import sys; sys.path[:0] = sys.argv[1:]; from {__name__} import serve; serve()"


class WorkerLostError(UserError):
    """A worker ended in the middle of a job."""


def cores() -> int:
    """Those that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Workers:
    """A pool of `count` processes that end with their parent, however it ends."""

    def __init__(
        self, count: int, prepare: Callable[[], Blame | None], classes: Sequence[type] = ()
    ) -> None:
        """`prepare` runs first in each worker, to import what the jobs will need.

        It may return a function that puts an error of the user's own code into words.
        `classes` go over once. A notebook's would else go with every job, and take its data along.
        """
        self.count, self._classes = count, classes
        # The worker must know where the modules are before it unpickles `prepare`.
        first_job = pickle.dumps(
            partial(_prepare, ImportedModules(), pickled(prepare), pickled(classes))
        )
        self._processes = [_launch() for _ in range(count)]
        self._idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        # A thread for each process does the waiting.
        self._threads = ThreadPoolExecutor(count)
        self._started: list[Future[None]] = [
            self._threads.submit(self._ask, first_job, one) for one in self._processes
        ]

    @property
    def ready(self) -> bool:
        """Until they have started, work is done sooner at home."""
        return all(future.done() and future.result() is None for future in self._started)

    def submit(self, job: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        """Its result raises UserError if the user's code failed, or the worker was lost."""
        return self._threads.submit(
            self._ask, pickled(partial(job, *args, **kwargs), self._classes)
        )

    def _ask(self, job: bytes, process: subprocess.Popen[bytes] | None = None) -> Any:
        for started in () if process else self._started:
            started.result()  # If a worker could not be prepared, that is the cause to report.
        process = process or self._idle.get()
        assert process.stdin and process.stdout
        try:
            pickle.dump(job, process.stdin)
            process.stdin.flush()
            result, error = pickle.load(process.stdout)
        except EOFError, OSError, pickle.UnpicklingError:
            raise WorkerLostError(
                "A worker process was killed, perhaps for lack of memory. All that had finished "
                "is kept."
            ) from None
        finally:
            self._idle.put(process)
        if error:
            raise error
        return result

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for process in self._processes:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes:
            with suppress(OSError), process:
                pass  # Leaving it closes its pipes.


def _launch() -> subprocess.Popen[bytes]:
    # -P keeps the current folder off the import path: it may be a stranger's run.
    # In a group of its own, the worker never hears the terminal's Ctrl-C.
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _START, *filter(os.path.isabs, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | ONE_THREAD,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


# What follows runs in the worker.

_blame: Blame | None = None


def _prepare(modules: ImportedModules, prepare: bytes, classes: bytes) -> None:
    global _blame
    sys.meta_path.append(modules)
    _blame = pickle.loads(prepare)()
    received.extend(pickle.loads(classes))


def serve() -> None:
    """Do jobs from standard input until it closes."""
    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A game's own input() and print() must stay out of the two pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(questions, jobs), daemon=True).start()
    while True:
        try:
            answer = pickle.dumps((pickle.loads(jobs.get())(), None))
        except BaseException as error:
            answer = pickle.dumps((None, _portable(error)))
        with suppress(OSError):
            answers.write(answer)
            answers.flush()


def _listen(questions: IO[bytes], jobs: SimpleQueue[bytes]) -> None:
    """On a thread of its own, so that the parent's end is noticed in the middle of a job too."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            jobs.put(pickle.load(questions))
    os._exit(0)


def _portable(error: BaseException) -> BaseException:
    """A traceback does not survive the way back, so what it tells is put into the message."""
    if isinstance(error, UserError):
        return error
    if isinstance(error, MemoryError):
        return MemoryError(str(error))
    if blamed := _blame and _blame(error):
        return UserError(blamed)
    return RuntimeError("In a worker:\n" + "".join(traceback.format_exception(error)))
