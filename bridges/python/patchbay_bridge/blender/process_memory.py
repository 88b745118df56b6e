"""How much memory another process holds. Blender's Python has no psutil, and macOS enforces no limit by itself."""

from __future__ import annotations

import ctypes
import mmap
import subprocess
import sys


def bytes_held(process: subprocess.Popen[bytes]) -> int:
    """Return 0 once it has ended."""
    if sys.platform == "win32":

        class Counters(ctypes.Structure):  # PROCESS_MEMORY_COUNTERS
            _fields_ = [("cb", ctypes.c_uint32), ("faults", ctypes.c_uint32), ("sizes", ctypes.c_size_t * 8)]

        counters, pagefile_usage = Counters(cb=ctypes.sizeof(Counters)), 6
        handle = ctypes.c_void_p(int(process._handle))  # type: ignore[attr-defined]
        ctypes.WinDLL("kernel32").K32GetProcessMemoryInfo(handle, ctypes.byref(counters), counters.cb)
        return counters.sizes[pagefile_usage]
    elif sys.platform == "darwin":
        usage, phys_footprint = (ctypes.c_uint64 * 12)(), 9  # rusage_info_v0
        ctypes.CDLL(None).proc_pid_rusage(process.pid, 0, usage)
        return usage[phys_footprint]
    else:
        try:
            with open(f"/proc/{process.pid}/statm", "rb") as pages:
                return int(pages.read().split()[1]) * mmap.PAGESIZE
        except OSError:
            return 0
