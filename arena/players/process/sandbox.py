"""This module decides what a confined bot may read and write."""

import glob
import os
import resource
import shutil
import site
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from arena.config.schema import Limits
from arena.players.process.wire import Job
from arena.players.process.withheld_paths import withheld_paths
from arena.plugins.installed import package_path
from arena.submissions.sources import bundled, installed_sources
from arena.system import toolchains
from arena.system.linux import LinuxSystem
from arena.system.python import PACKAGE

_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib*", "/nix/store", "/dev/urandom", "/dev/random", "/dev/zero"),
    *("/etc/ld.so.*", "/etc/alternatives", "/etc/localtime", "/etc/timezone", "/etc/passwd"),
    *("/etc/nsswitch.conf", "/etc/ssl/openssl.cnf", "/etc/ssl/certs", "/etc/fonts"),
    *("/etc/mime.types", "/etc/java*", "/etc/python3*", "/etc/perl", "/etc/R", "/etc/mono"),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/cgroups", "/proc/sys/vm"),
    *("/sys/devices/system/cpu", "/sys/kernel/mm", "/sys/fs/cgroup"),
)
_INSTALLATION = ("bin", "lib", "lib64", "libexec", "conf", "release", "pyvenv.cfg")


def _installations(*prefixes: str | Path) -> list[Path]:
    return [Path(prefix, part) for prefix in prefixes for part in _INSTALLATION]


def _real(paths: Iterable[str | Path]) -> list[Path]:
    return list(dict.fromkeys(Path(os.path.realpath(p)) for p in paths if os.path.exists(p)))


@cache
def readable_by_all() -> list[Path]:
    paths = [path for pattern in _SYSTEM for path in glob.glob(pattern)]
    paths += [*site.getsitepackages(), site.getusersitepackages()]
    return _real([*paths, PACKAGE, bundled("bots"), *_installations(sys.prefix, sys.base_prefix)])


def _readable(job: Job) -> list[Path]:
    source = job.spec.source
    # Looking again renews Python's listing of folders that it cannot list once confined.
    packages = [package_path(other.entry_point) for other in installed_sources()]
    paths = list(filter(None, [source.path, *packages]))
    if source.command:
        paths += [Path("/proc/self"), *toolchains.readable()]
        # A submission chooses its command, so only a program on the user's PATH widens the view.
        if os.sep not in source.command[0] and (on_path := shutil.which(source.command[0])):
            program = Path(on_path).resolve()
            paths.append(program)
            if program.parent.name == "bin":
                paths += _installations(program.parent.parent)
    return readable_by_all() + _real(paths)


def _limit_file_size(limits: Limits) -> None:
    """Stop any one file, on the disk or in memory, just past the point at which it is a fault."""
    largest = (max(limits.scratch_mb, limits.memory_mb) + 1) << 20
    inherited = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
    if not 0 <= inherited <= largest:
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest, largest))


def confine(system: LinuxSystem, job: Job) -> None:
    """Confine this process for good, as far as the system allows."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if not job.sandbox.on:
        return
    _limit_file_size(job.spec.limits)
    if system.can_confine:
        writable = [job.scratch.holder, *job.writable, Path(os.devnull)]
        readable = _readable(job)
        withheld = _real(withheld_paths(job.spec.source.toolbox, readable))
        system.confine(readable, writable, [*job.sandbox.hidden, *withheld])
    system.filter_calls()
