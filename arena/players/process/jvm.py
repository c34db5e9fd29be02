"""This module fits every Java virtual machine that a bot or a build starts to the bot's limits.

Left alone, a JVM sizes its heap by the machine's memory, and collects no garbage until it is far
past `memory_mb`. The options travel in the environment, so that they also reach a JVM that a
script starts. Those on the bot's own command line take precedence.
"""

import re
from pathlib import Path

from arena.faults import Fault

_FIRST_OPTION = "-XX:ErgoHeapSizeLimit="
_NOTICE = re.compile(rb"Picked up JAVA_TOOL_OPTIONS: %b.*\n" % _FIRST_OPTION.encode())
_HEAP_IS_FULL = re.compile(r"java\.lang\.OutOfMemoryError(?!: unable to create)")


def heap_mb(memory_mb: int) -> int:
    """Return the size of a heap that leaves room for the JVM's own code, threads and compiler."""
    return max(memory_mb * 3 // 4 - 48, memory_mb // 4, 8)


def environment(memory_mb: int, scratch: Path) -> dict[str, str]:
    options = [
        # Unlike -Xmx, these three give way to a larger -Xms instead of refusing to start.
        f"{_FIRST_OPTION}{heap_mb(memory_mb)}m",
        "-XX:MaxRAMPercentage=75.0",
        "-XX:MinRAMPercentage=75.0",
        "-XX:ActiveProcessorCount=1",  # This selects the collector with the least overhead.
        "-XX:-UsePerfData",  # That would write to /tmp.
        "-XX:MaxJavaStackTraceDepth=20",  # A fault keeps only the end of a longer trace.
        "-XX:+DisplayVMOutputToStderr",
        f'-Djava.io.tmpdir="{scratch}"',
        f'-Duser.home="{scratch}"',
    ]
    return {"JAVA_TOOL_OPTIONS": " ".join(options)}


def without_notice(output: bytes) -> bytes:
    """Return a bot's output without the line in which a JVM repeats Arena's options."""
    return _NOTICE.sub(b"", output)


def memory_fault(last_output: str, memory_mb: int) -> Fault | None:
    """Return the fault of a bot that has ended, if its last output says that its heap was full."""
    if not _HEAP_IS_FULL.search(last_output):
        return None
    summary = (
        f"ran out of Java's heap. Of the {memory_mb} MB of memory (memory_mb), "
        f"the heap gets {heap_mb(memory_mb)} MB unless the command sets -Xmx"
    )
    return Fault("memory", summary, traceback=last_output)
