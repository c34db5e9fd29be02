"""This module lists the system calls that a confined bot may make.

A call that no rule names fails as if the kernel lacked it. So a call that a later kernel adds is
refused too, and libraries fall back on older ones. Landlock decides which files the allowed calls
reach.
"""

import errno
import os
import socket
from collections.abc import Iterable, Iterator

from arena.system.seccomp import ALLOW, ASK_SUPERVISOR, PRETEND, WHOLE_WORD, Argument, Rule, fail

_FILES = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek close creat
    dup dup2 dup3 stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
    getdents getdents64 getcwd chdir fchdir readlink readlinkat umask flock ftruncate
    mkdir mkdirat rmdir mknod mknodat link linkat symlink symlinkat unlink unlinkat
    rename renameat renameat2 fsync fdatasync sync_file_range fadvise64 readahead
    sendfile copy_file_range splice tee pipe pipe2
"""
_MEMORY = """
    brk mmap munmap mremap mprotect madvise msync mincore mlock mlock2 munlock mlockall munlockall
    mbind get_mempolicy set_mempolicy membarrier pkey_alloc pkey_free pkey_mprotect memfd_create
    map_shadow_stack
"""
_PROCESSES = """
    fork vfork execve execveat exit exit_group wait4 waitid pidfd_open arch_prctl set_tid_address
    set_robust_list rseq futex futex_waitv sched_yield getcpu getrlimit setrlimit getrusage times
    getpid getppid gettid getpgid getpgrp getsid getpriority ioprio_get uname sysinfo getrandom
    sched_getaffinity sched_getparam sched_getscheduler sched_getattr sched_get_priority_max
    sched_get_priority_min sched_rr_get_interval
"""
_IDENTITY = """
    getuid geteuid getresuid getgid getegid getresgid getgroups capget
    setuid setreuid setresuid setgid setregid setresgid
"""
"""A process without privileges can only set the ids that it has already, which `make` does."""
_WAITING = """
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 eventfd eventfd2 nanosleep clock_nanosleep pause restart_syscall time gettimeofday
    clock_gettime clock_getres alarm getitimer setitimer timerfd_create timerfd_settime
    timerfd_gettime rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend
    rt_sigtimedwait sigaltstack signalfd signalfd4
"""
"""`timer_create` is left out, because its timers could wake a bot that is paused."""
_SOCKET_PAIRS = "recvfrom recvmsg shutdown getsockname getpeername getsockopt setsockopt"

_NETWORK = "socket connect bind listen accept accept4"
_EXTENDED_ATTRIBUTES = """
    getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr
"""
_OWNERS_AND_OLD_TIMES = "chown lchown fchown fchownat utime utimes futimesat"
MODES_AND_TIMES = "chmod fchmod fchmodat fchmodat2 utimensat"
SIGNALS = "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo"
"""Each of these calls has the receiver's id as its first argument."""
_ABOUT_A_PROCESS = """
    prlimit64 sched_setaffinity sched_setparam sched_setscheduler sched_setattr
    migrate_pages move_pages
"""
"""Each of these calls has a process id as its first argument, where 0 stands for the caller."""

_IOCTLS = {
    "TCGETS": 0x5401,
    "TIOCGWINSZ": 0x5413,
    "FIONREAD": 0x541B,
    "FIONBIO": 0x5421,
    "FIONCLEX": 0x5450,
    "FIOCLEX": 0x5451,
}
_FCNTLS = {
    "descriptors and their flags": (0, 1, 2, 3, 4, 1030),
    "locks": (5, 6, 7, 36, 37, 38),
    "the size of a pipe": (1031, 1032),
    "seals": (1033, 1034),
}
"""Leases are left out, since they hold up other readers, and so is F_SETOWN, which signals."""
_PRCTLS = {
    "the signal at the parent's death": (1, 2),
    "names of threads and of memory": (15, 16, 0x53564D41),
    "questions": (3, 21, 23, 27, 30, 37, 39, 42, 0x41555856),
    "timer slack, huge pages and giving up privileges": (29, 38, 41),
    "arm64's vector lengths and tagged pointers": (50, 51, 55, 56, 63, 64),
}
"""The options that stop a process being dumpable or a subreaper are left out, because with them it
could hide its memory and its children from Arena.
"""

_CLONE_FILES, _CLONE_PARENT, _CLONE_THREAD, _CLONE_NAMESPACES = 0x400, 0x8000, 0x10000, 0x7E020000
_CLOSE_RANGE_UNSHARE = 2
_ACCESS_MODE = 3


def _each(calls: str, verdict: int, *when: Argument) -> Iterator[Rule]:
    return (Rule(call, verdict, when) for call in calls.split())


def _allow_only_if(calls: str, *when: Argument) -> Iterator[Rule]:
    yield from _each(calls, ALLOW, *when)
    yield from _each(calls, fail(errno.EPERM))


def _allow_commands(call: str, index: int, commands: Iterable[int], error: int) -> Iterator[Rule]:
    for command in commands:
        yield Rule(call, ALLOW, (Argument(index, command),))
    yield Rule(call, fail(error))


def _files(landlock_stops_truncation: bool) -> Iterator[Rule]:
    yield from _each(_FILES, ALLOW)
    for call, flags in (("open", 1), ("openat", 2)):
        # Landlock checks these two ways to open a file as reading, or not at all.
        read_only_truncation = Argument(flags, os.O_TRUNC, os.O_TRUNC | _ACCESS_MODE)
        neither_read_nor_write = Argument(flags, _ACCESS_MODE, _ACCESS_MODE)
        yield Rule(call, fail(errno.EACCES), (read_only_truncation,))
        yield Rule(call, fail(errno.EACCES), (neither_read_nor_write,))
        yield Rule(call, ALLOW)
    yield Rule("truncate", ALLOW if landlock_stops_truncation else fail(errno.EACCES))
    # With fallocate, a bot could fill a disk between two checks of its scratch folder.
    yield from _each(f"fallocate {_EXTENDED_ATTRIBUTES}", fail(errno.ENOTSUP))
    yield from _each(f"{_OWNERS_AND_OLD_TIMES} sync syncfs", PRETEND)
    yield from _allow_commands("ioctl", 1, _IOCTLS.values(), errno.ENOTTY)
    yield from _allow_commands("fcntl", 1, sum(_FCNTLS.values(), ()), errno.EINVAL)


def _processes() -> Iterator[Rule]:
    yield from _each(f"{_PROCESSES} {_MEMORY} {_IDENTITY} {_WAITING}", ALLOW)
    # A bot's processes stay in one group, so that one signal pauses them all.
    yield from _each("setsid setpgid", PRETEND)
    # Arena reads the open files of each process, so no thread may have a table of its own.
    leaving = _CLONE_NAMESPACES | _CLONE_PARENT
    thread = _CLONE_THREAD | _CLONE_FILES
    yield Rule("clone", ALLOW, (Argument(0, thread, leaving | thread),))
    yield from _allow_only_if("clone", Argument(0, 0, leaving | _CLONE_THREAD))
    yield from _allow_only_if("close_range", Argument(2, 0, _CLOSE_RANGE_UNSHARE))
    yield from _allow_only_if(_ABOUT_A_PROCESS, Argument(0, 0))
    yield from _allow_only_if("setpriority", Argument(0, os.PRIO_PROCESS), Argument(1, 0))
    yield from _allow_only_if("ioprio_set", Argument(0, 1), Argument(1, 0))
    yield from _allow_commands("prctl", 0, sum(_PRCTLS.values(), ()), errno.EINVAL)


def _sockets() -> Iterator[Rule]:
    yield from _each(_NETWORK, fail(errno.EACCES))
    yield from _each(_SOCKET_PAIRS, ALLOW)
    yield from _allow_only_if("socketpair", Argument(0, socket.AF_UNIX))
    # One of a pair of datagram sockets can send to any local address. The filter cannot see the
    # address that sendmsg is given, so only a plain send remains.
    yield from _allow_only_if("sendto", Argument(4, 0, WHOLE_WORD))
    yield from _each("sendmsg sendmmsg", fail(errno.EPERM))


def _instead_of_a_supervisor(landlock_stops_signals: bool) -> Iterator[Rule]:
    # Path.touch sets a file's times to the present, and creates the file only if that fails.
    by_descriptor, to_the_present = Argument(1, 0, WHOLE_WORD), Argument(2, 0, WHOLE_WORD)
    yield Rule("utimensat", PRETEND, (by_descriptor,))
    yield Rule("utimensat", fail(errno.EPERM), (to_the_present,))
    yield from _each(MODES_AND_TIMES, PRETEND)
    if not landlock_stops_signals:
        yield Rule("kill", ALLOW, (Argument(0, 0),))
        yield from _allow_only_if(SIGNALS, Argument(0, os.getpid()))


def supervised_calls(landlock_stops_signals: bool) -> list[Rule]:
    """Return the rules that hand a call to the supervisor, who can see what it is aimed at."""
    calls = MODES_AND_TIMES if landlock_stops_signals else f"{MODES_AND_TIMES} {SIGNALS}"
    return list(_each(calls, ASK_SUPERVISOR))


def allowed_calls(
    *, is_supervised: bool, landlock_stops_truncation: bool, landlock_stops_signals: bool
) -> list[Rule]:
    """Return the rules for this process. The first one that fits a call decides it.

    If the process `is_supervised`, these rules let the supervised calls pass, so that the earlier
    filter takes them to the supervisor.
    """
    rules = [*_files(landlock_stops_truncation), *_processes(), *_sockets()]
    if not is_supervised:
        rules += _instead_of_a_supervisor(landlock_stops_signals)
    rules += _each(f"{MODES_AND_TIMES} {SIGNALS}", ALLOW)
    if landlock_stops_signals:
        rules.append(Rule("pidfd_send_signal", ALLOW))
    return rules
