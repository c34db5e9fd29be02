"""This module runs on a Dask worker. It unpacks submissions and starts Arena's workers there."""

import asyncio
import pickle
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import distributed
from msgspec.structs import replace

from arena.errors import ArenaError
from arena.execution.batch import Batch, BatchResult
from arena.execution.logs import LogLine
from arena.execution.worker_process import WorkerProcess, failed_batch
from arena.players.player import Sandbox
from arena.submissions import files
from arena.submissions.sources import Source, installed_sources
from arena.system import folders, this_system
from arena.system.child import Child
from arena.system.children import Children
from arena.system.listings import File, restore
from arena.version import __version__

_SANDBOX_ADVICE = "Run the workers on Linux or, if you trust all the bots, say `sandbox: off`."


class Shipment(NamedTuple):
    listings: dict[str, tuple[File, ...]]
    """Each submission has its list of files here, under the key that `key_of` gives it."""
    contents: dict[str, bytes]
    """The content of each file is kept by its digest."""


class Reply(NamedTuple):
    result: BatchResult | None = None
    lines: tuple[LogLine, ...] = ()
    warning: str | None = None
    refusal: str | None = None


def mismatch(worker: str, has: str, needed: str) -> str:
    return f"The Dask worker {worker} has {has}. Install Arena {needed} there, as on this machine."


def key_of(source: Source) -> str:
    return f"{source.fingerprint}/{source.path.name if source.path else ''}"


def pack(sources: Iterable[Source]) -> Shipment:
    shipment = Shipment({}, {})
    for source in sources:
        if source.path and source.kind != "installed":
            listing = files.describe(source.path, files.survey(source.path))
            shipment.listings[key_of(source)] = listing
            for file in listing:
                if file.digest:
                    shipment.contents[file.digest] = (source.path / file.name).read_bytes()
    return shipment


def seal(batch: Batch) -> bytes:
    """Return a batch as bytes, which a worker reads only after it has compared Arena's versions.

    The bytes hold no path, since one operating system cannot unpickle the paths of another.
    """
    keys = {bot: key_of(spec.source) for bot, spec in batch.bots.items() if spec.source.path}
    bots = {
        bot: replace(spec, source=replace(spec.source, path=None))
        for bot, spec in batch.bots.items()
    }
    return pickle.dumps((replace(batch, bots=bots), keys))


class PluginRemover(distributed.SchedulerPlugin):
    """A PluginRemover takes a run's plugins from the workers once the run's client is gone."""

    def __init__(self, name: str, client: str) -> None:
        self.name, self._client = name, client

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self._client:
            self._task = asyncio.ensure_future(self._remove(scheduler))

    async def _remove(self, scheduler: Any) -> None:
        scheduler.remove_plugin(self.name)
        for name in [name for name in scheduler.worker_plugins if name.startswith(self.name)]:
            await scheduler.unregister_worker_plugin(None, name)


class ArenaPlugin(distributed.WorkerPlugin):
    """An ArenaPlugin plays one run's batches. Dask gives it to every worker, even a late one."""

    def __init__(self, sandbox: bool, required: bool) -> None:
        self._confine, self._required = sandbox, required

    def setup(self, worker: Any) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="arena-", dir=worker.local_directory)).resolve()
        self._children = Children[WorkerProcess]()

    def unpack(self, shipment: Shipment) -> None:
        listings, contents = shipment
        for key, listing in listings.items():
            if (self._folder / key).exists():
                continue
            restore(listing, self._folder / key, lambda digest: [contents[digest]])

    def teardown(self, worker: Any) -> None:
        self._children.kill()
        folders.remove_folder(self._folder)

    def _local_source(self, source: Source, key: str | None) -> Source | None:
        if source.kind != "installed":
            return replace(source, path=self._folder / key if key else None)
        installed = (s.sealed() for s in installed_sources() if s.entry_point == source.entry_point)
        return next((s for s in installed if s.fingerprint == source.fingerprint), None)

    def play(self, batch: Batch, keys: dict[int, str], address: str) -> Reply:
        shortfall = this_system().sandbox_shortfall() if self._confine else None
        warning = shortfall and f"On a Dask worker: {shortfall}"
        if warning and self._required:
            return Reply(
                refusal=f"The sandbox is required, but not available. {warning} {_SANDBOX_ADVICE}"
            )
        for bot, spec in batch.bots.items():
            if (source := self._local_source(spec.source, keys.get(bot))) is None:
                lack = f'lacks this version of the package of the bot "{spec.name}"'
                return Reply(refusal=f"The Dask worker {address} {lack}. Install it there.")
            batch.bots[bot] = replace(spec, source=source.bound_by(spec.source.toolbox))
        # Dask's threads share an interpreter, so each gets a process to play in.
        make = partial(WorkerProcess, Sandbox(self._confine, (self._folder,)), {})
        lines: list[LogLine] = []
        try:
            with self._children.lend(partial(Child, make)) as child:
                child.on_note = lines.append
                result = child.call(WorkerProcess.play, batch)
        except ArenaError as error:
            result = failed_batch(batch.id, error)
        return Reply(result, tuple(lines), warning)


class ShipmentPlugin(distributed.WorkerPlugin):
    """A ShipmentPlugin brings files to the plugin named `to`, which Dask sets up before it."""

    def __init__(self, to: str, shipment: Shipment) -> None:
        self._to, self._shipment = to, shipment

    def setup(self, worker: Any) -> None:
        worker.plugins[self._to].unpack(self._shipment)
        self._shipment = Shipment({}, {})


def play(name: str, version: str, sealed: bytes) -> Reply:
    worker = distributed.get_worker()
    if version != __version__:
        return Reply(refusal=mismatch(worker.address, f"Arena {__version__}", version))
    plugin = worker.plugins.get(name)
    if not isinstance(plugin, ArenaPlugin):
        return Reply()
    batch, keys = pickle.loads(sealed)
    return plugin.play(batch, keys, worker.address)
