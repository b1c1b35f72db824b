"""How much memory the machine has, and how much of it this process uses, as the system reports them."""

import mmap
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

CGROUP = Path("/sys/fs/cgroup")


@cache
def installed() -> int:
    """In bytes, within the quota of any container."""
    if sys.platform == "linux":
        size = os.sysconf("SC_PHYS_PAGES") * mmap.PAGESIZE
        for name in ("memory.max", "memory/memory.limit_in_bytes"):
            with suppress(OSError, ValueError):
                size = min(size, int((CGROUP / name).read_text()))
        return size
    import psutil

    return int(psutil.virtual_memory().total)


def usual_limit() -> float:
    """Half of the machine's memory, or most of what this process may still take if that is less."""
    if sys.platform != "win32":
        import resource

        limits = {resource.getrlimit(limit)[0] for limit in (resource.RLIMIT_DATA, resource.RLIMIT_AS)}
        if most := min(limits - {resource.RLIM_INFINITY}, default=0):
            return min(installed() // 2, max(most - resident(), most / 4) * 3 / 4)
    return installed() // 2


def resident() -> int:
    """The bytes that this process has written to and not given back. A look takes some microseconds."""
    if sys.platform == "linux":
        with open("/proc/self/statm", "rb", buffering=0) as file:
            _, pages, of_files, *_ = file.read(200).split()
        return (int(pages) - int(of_files)) * mmap.PAGESIZE
    import psutil

    return int(psutil.Process().memory_info().rss)


def give_back() -> None:
    """Returns to the system what has been freed but is still held."""
    import ctypes

    with suppress(AttributeError, OSError, TypeError):  # Only the GNU C library holds on to much, and has this.
        ctypes.CDLL(None).malloc_trim(0)
