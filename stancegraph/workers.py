"""Where long work runs: in this process, or on a Ray cluster. The work's code is the same."""

import logging
import os
import socket
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from stancegraph import __version__
from stancegraph.errors import InputError, ServerError, StancegraphError, require_extra
from stancegraph.faults import shortage
from stancegraph.progress import log, step

Result = TypeVar("Result")
RETRIES, SECONDS_TO_ANSWER = 5, 10


class Workers:
    """This process alone."""

    are_remote = False

    def slots(self, gpu: bool = False) -> int:
        """How many items are worked on at once."""
        return 1

    def each(
        self,
        work: Callable[..., Iterator[Result]],
        items: Iterable[Any],
        *shared: Any,
        gpu: bool = False,
    ) -> Iterator[Iterator[Result]]:
        """What `work(item, *shared)` yields, for each item in order. It may be run twice."""
        return (work(item, *shared) for item in items)

    def path_of(self, file: Path) -> Path:
        """By which a worker finds it."""
        return file

    def close(self) -> None:
        pass


class Cluster(Workers):
    """Ray runs an item again, on another worker, if its worker dies."""

    are_remote = True

    def __init__(self, address: str) -> None:
        require_extra("ray")
        self._address, self._is_ours = address, False
        if address != "auto":
            _check_answers(address)

    def slots(self, gpu: bool = False) -> int:
        resources = self._ray().cluster_resources()
        return max(int((gpu and resources.get("GPU")) or resources.get("CPU", 1)), 1)

    def each(
        self,
        work: Callable[..., Iterator[Result]],
        items: Iterable[Any],
        *shared: Any,
        gpu: bool = False,
    ) -> Iterator[Iterator[Result]]:
        ray = self._ray()
        gpus = int(gpu and "GPU" in ray.cluster_resources())
        task = ray.remote(num_gpus=gpus, max_retries=RETRIES, max_calls=0)(_on_worker)
        stored, slots = [ray.put(value) for value in shared], self.slots(gpu)
        begun: deque[Any] = deque()
        try:
            for item in items:
                begun.append(task.remote(__version__, work, item, *stored))
                if len(begun) > slots:
                    yield self._results(begun[0])
                    begun.popleft()
            while begun:
                yield self._results(begun[0])
                begun.popleft()
        finally:
            # After a shutdown, any call would start a Ray of its own.
            for unwanted in begun if ray.is_initialized() else ():
                ray.cancel(unwanted)

    def path_of(self, file: Path) -> Path:
        return file.absolute()

    def close(self) -> None:
        if self._is_ours:
            self._ray().shutdown()
            self._is_ours = False

    def _ray(self) -> Any:
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        import ray

        if not ray.is_initialized():
            try:
                with step("Joining the Ray cluster"):
                    ray.init(self._address, log_to_driver=False, logging_level=logging.ERROR)
            except (ConnectionError, RuntimeError, ray.exceptions.RayError) as error:
                raise ServerError(f"Cannot join Ray at {self._address}: {error}") from error
            self._is_ours = True
        return ray

    def _results(self, references: Iterable[Any]) -> Iterator[Any]:
        ray = self._ray()
        try:
            yield from map(ray.get, references)
        except ray.exceptions.RayError as error:
            cause = getattr(error, "cause", error)
            if isinstance(cause, StancegraphError):
                raise cause from None
            last_words = f"{type(cause).__name__}: {cause}".strip().splitlines()[-1]
            raise ServerError(
                shortage(last_words)
                or f"The work failed on Ray, whose nodes all need stancegraph. {last_words}"
            ) from error


def workers_at(address: str | None) -> Workers:
    return Cluster(address) if address else Workers()


def _check_answers(address: str) -> None:
    """Ray itself would keep trying for minutes."""
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not port.isdecimal() or not 0 < int(port) < 65_536:
        raise InputError(
            f"--ray takes auto or the head's address, such as 10.0.0.1:6379, not {address!r}."
        )
    try:
        socket.create_connection((host.strip("[]"), int(port)), SECONDS_TO_ANSWER).close()
    except OSError as error:
        raise ServerError(f"No Ray cluster answers at {address}: {error}.") from error


def _on_worker(version: str, work: Callable[..., Iterator[Any]], *arguments: Any) -> Iterator[Any]:
    if version != __version__:
        raise ServerError(f"A Ray worker has stancegraph {__version__}, and this is {version}.")
    log.setLevel(logging.WARNING)
    # Ray sends values in, which `yield from` would pass on to iterators that take none.
    for result in work(*arguments):  # noqa: UP028
        yield result
