"""This module sends batches to a Dask cluster, and watches over the cluster."""

import contextlib
import importlib.metadata
import logging
import os
import queue
import sys
import time
import uuid
import warnings
from collections.abc import Collection
from typing import Any

import distributed

from arena.errors import ArenaError, InputError
from arena.execution.batch import Batch, BatchResult
from arena.execution.dask import worker_plugin
from arena.submissions.sources import Source
from arena.version import __version__


def _seconds_to_wait(seconds: float) -> float:
    return float(os.environ.get("ARENA_CLUSTER_SECONDS", seconds))


class Cluster:
    """A Cluster is the executor that has batches played by the Dask scheduler at an address."""

    def __init__(self, address: str, sandbox: bool, required: bool, log: logging.Logger) -> None:
        self._log = log
        self._shipped: set[str] = set()
        self._plugins: list[str] = []
        self._address = address
        self._name = f"arena-{uuid.uuid4().hex}"
        self._done: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._futures: dict[Any, int] = {}
        self._said: set[str] = set()
        self._checked = self._last_seen = time.monotonic()
        self._threads = 0
        self._dask_log = logging.getLogger("distributed")
        self._dask_level = self._dask_log.level
        self._dask_log.setLevel(logging.CRITICAL)  # Arena reports the failures itself.
        try:
            with warnings.catch_warnings(action="ignore"):
                self._client: Any = distributed.Client(  # type: ignore[no-untyped-call]
                    address, timeout=_seconds_to_wait(10), set_as_default=False
                )
        except (OSError, ValueError, RuntimeError) as error:
            self._dask_log.setLevel(self._dask_level)
            raise InputError(
                f"No Dask scheduler answers at {address} ({error}). "
                "Start one with `dask scheduler`, and give the address that it prints."
            ) from None
        try:
            self._await_workers()
            self._check_versions()
            remover = worker_plugin.PluginRemover(self._name, self._client.id)
            with contextlib.suppress(ImportError):  # A scheduler need not have Arena.
                self._client.register_plugin(remover)
            self._register(worker_plugin.ArenaPlugin(sandbox, required), self._name)
        except BaseException:
            self.close(abandon=True)
            raise

    def provide(self, sources: Collection[Source]) -> None:
        """Ship the files that the workers lack. Another copy of the same files is not shipped."""
        new = [source for source in sources if worker_plugin.key_of(source) not in self._shipped]
        if new:
            self._shipped.update(map(worker_plugin.key_of, new))
            plugin = worker_plugin.ShipmentPlugin(self._name, worker_plugin.pack(new))
            self._register(plugin, f"{self._name}-{len(self._plugins)}")

    def _register(self, plugin: distributed.WorkerPlugin, name: str) -> None:
        self._plugins.append(name)
        self._client.register_plugin(plugin, name=name)

    def _await_workers(self) -> None:
        deadline = time.monotonic() + _seconds_to_wait(20)
        while not self._count_threads():
            if time.monotonic() > deadline:
                raise InputError(
                    f"The cluster at {self._address} has no workers. "
                    f"Start some with `dask worker {self._address}`."
                )
            self._say(f"Waiting for workers to join {self._address}.")
            time.sleep(0.2)

    def _count_threads(self) -> int:
        self._threads = sum(self._client.nthreads().values())
        return self._threads

    def _check_versions(self) -> None:
        versions = self._client.run(importlib.metadata.version, "tabletop-arena", on_error="return")
        for worker, version in versions.items():
            if version != __version__ and not isinstance(version, OSError):
                has = f"Arena {version}" if isinstance(version, str) else "no Arena"
                raise InputError(worker_plugin.mismatch(worker, has, __version__))

    def _say(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            print(text, file=sys.stderr)

    @property
    def capacity(self) -> int:
        return 2 * max(1, self._threads) + 2

    def submit(self, batch: Batch) -> None:
        key = f"{self._name}-{batch.id}"
        sealed = worker_plugin.seal(batch)
        future = self._client.submit(worker_plugin.play, self._name, __version__, sealed, key=key)
        self._futures[future] = batch.id
        future.add_done_callback(self._done.put)

    def results(self, timeout: float) -> list[BatchResult]:
        self._watch()
        finished = []
        with contextlib.suppress(queue.Empty):
            finished.append(self._done.get(timeout=timeout))
            while True:
                finished.append(self._done.get_nowait())
        return [self._result(future) for future in finished]

    def _result(self, future: Any) -> BatchResult:
        batch = self._futures.pop(future)
        try:
            reply: worker_plugin.Reply = future.result(timeout=10)
        except distributed.KilledWorker:
            raise ArenaError(
                "The same batch has killed three Dask workers or more. Their logs may say why. "
                "Stored games are safe."
            ) from None
        except ImportError:
            raise InputError(
                worker_plugin.mismatch("that joined", "no Arena", __version__)
            ) from None
        except (OSError, distributed.CancelledError):
            # Its worker or the scheduler is gone. `_watch` decides whether the run can go on.
            return BatchResult(batch)
        finally:
            future.release()
        if reply.refusal:
            raise InputError(reply.refusal)
        if reply.warning:
            self._say(reply.warning)
        for line in reply.lines:
            line.write_to(self._log)
        return reply.result or BatchResult(batch, lost=True)

    def _watch(self) -> None:
        now = time.monotonic()
        if now < self._checked + 1:
            return
        self._checked = now
        with contextlib.suppress(OSError, AttributeError):
            if self._client.status == "running" and self._count_threads():
                self._last_seen = now
        if self._client.status != "running" or now > self._last_seen + _seconds_to_wait(120):
            raise ArenaError(
                f"The cluster at {self._address} has lost its scheduler or all its workers. "
                "Stored games are safe: run the same command again once it is back."
            )

    def close(self, abandon: bool) -> None:
        if self._client.status == "running":
            self._futures.clear()
            for name in reversed(self._plugins):
                with contextlib.suppress(OSError, ValueError, KeyError):
                    self._client.unregister_worker_plugin(name)
        with contextlib.suppress(OSError):
            self._client.close(timeout=2)
        self._dask_log.setLevel(self._dask_level)
