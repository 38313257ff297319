"""Does a comparison's jobs: in this process, in a pool of them, or on a Dask cluster."""

import re
from collections.abc import Callable, Generator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import closing, suppress
from typing import Any

from swiftroll import registry
from swiftroll.engine.figures import figure
from swiftroll.engine.playing.sending import pickled
from swiftroll.engine.playing.workers import WorkerLostError, Workers
from swiftroll.errors import UserError

from .folder import Folder
from .job import Interrupted, Job, Result, perform, perform_remotely
from .plan import Arm, Group, Plan

CONNECT_SECONDS = 10
Stop = Callable[[], bool]
Done = Generator[tuple[Job, Result]]


def jobs_of(plan: Plan, group: Group, arm: Arm) -> list[Job]:
    """One for each seed, counted from the config's own."""
    first = arm.config.general.seed
    # Not the label, which depends on the other arms.
    name = file_name(f"{group.game}-{arm.config.general.trainer}-{arm.key[:8]}")
    return [
        Job(
            f"{arm.key}-{seed}",
            f"{group.game}, {arm.label}, seed {seed}",
            arm.settings | {"seed": seed},
            group.steps,
            plan.courses,
            f"runs/{name}-seed-{seed}",
        )
        for seed in range(first, first + plan.seeds)
    ]


def file_name(text: str) -> str:
    return re.sub(r"[^\w-]+", "-", text)[-100:]


def carry_out(
    plan: Plan,
    folder: Folder,
    *,
    workers: int = 1,
    cluster: str | None = None,
    stop: Stop = lambda: False,
    show: Callable[[int, int, str], None] = lambda done, total, news: None,
) -> bool:
    """Do the jobs that the folder lacks. False if `stop` came first."""
    arms = [jobs_of(plan, group, arm) for group in plan.groups for arm in group.arms]
    # Seed by seed, so that an arm that cannot run is found out early.
    jobs = [job for same_seed in zip(*arms, strict=True) for job in same_seed]
    missing = [job for job in jobs if folder.result(job) is None]
    done = len(jobs) - len(missing)
    show(done, len(jobs), "carrying on" if done else "starting")
    if cluster is not None and missing:
        results = _on_cluster(
            plan, missing, cluster, stop, lambda news: show(done, len(jobs), news)
        )
    elif min(workers, len(missing)) > 1:
        results = _in_pool(plan, missing, min(workers, len(missing)), stop)
    else:
        results = ((job, perform(job, stop)) for job in missing)
    # Closing it stops the jobs that are left, also when a result cannot be saved.
    with suppress(Interrupted), closing(results):
        for job, result in results:
            folder.keep(job, result)
            done += 1
            show(done, len(jobs), f"{job.label}: {figure(result.score)}")
    return done == len(jobs)


def _in_pool(plan: Plan, jobs: list[Job], count: int, stop: Stop) -> Done:
    with Workers(count, registry.reloader(*plan.own)) as pool:
        yield from _as_done({pool.submit(perform, job): job for job in jobs}, stop)


def _on_cluster(
    plan: Plan, jobs: list[Job], address: str, stop: Stop, say: Callable[[str], None]
) -> Done:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise UserError(
            '--cluster needs the cluster extra: pip install "dask[distributed]"'
        ) from None
    if not address.strip():
        raise UserError("--cluster takes a Dask scheduler's address, such as tcp://HOST:8786.")
    connect: Any = Client
    try:
        client = connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        if not client.nthreads():
            say("waiting for the cluster's first worker")
        send = client.get_executor(pure=False).submit
        try:
            own = pickled(registry.reloader(*plan.own, with_files=False))
            futures = {send(perform_remotely, job, plan.code, own): job for job in jobs}
            yield from _as_done(futures, stop)
        except KilledWorker as error:
            raise UserError(f"The cluster's workers died on a job: {error}") from None
        except ImportError as error:
            raise UserError(f"The cluster's workers need what is installed here: {error}") from None


def _as_done(futures: dict[Future[Result], Job], stop: Stop) -> Done:
    while futures and not stop():
        finished = wait(futures, timeout=0.1, return_when=FIRST_COMPLETED).done
        for future in finished:
            try:
                yield futures.pop(future), future.result()
            except WorkerLostError, CancelledError:
                raise UserError(
                    "A worker was killed, perhaps for lack of memory, or its connection was lost. "
                    "Finished runs are kept: repeat the command to carry on."
                ) from None
