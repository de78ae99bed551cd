"""How many cores this process may keep busy."""

import os
from math import ceil
from pathlib import Path

# A container's quota and its period: one file in cgroup v2, and two in v1.
_CGROUP = Path("/sys/fs/cgroup")
_QUOTA_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])


def usable_cores() -> int:
    """Those that it may run on, or fewer if a container's CPU quota allows only fewer."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    for names in _QUOTA_FILES:
        paths = [_CGROUP / name for name in names]
        if all(os.access(path, os.R_OK) for path in paths):
            quota, period = " ".join(path.read_text() for path in paths).split()
            if quota.isdecimal():
                return min(cores or 1, ceil(int(quota) / int(period)))
    return cores or 1
