"""Giving back the memory of visitors who have left.

It takes Streamlit's internals, which is why requirements.txt caps its version.
"""

import asyncio
import ctypes
import gc
import platform
from typing import Any

import pyarrow as pa
from streamlit import runtime
from streamlit.runtime.state import SessionState

from .keeping import keeper

SWEEP_SECONDS = 20
# M_TRIM_THRESHOLD, M_MMAP_THRESHOLD and M_ARENA_MAX, from glibc's malloc.h
_HEAP_LIMITS = {-1: 8 << 20, -3: 4 << 20, -8: 1}


def limit_heaps() -> None:
    """Left alone, allocators keep a heap per thread, each near the largest that it has been."""
    if platform.libc_ver()[0] == "glibc":
        pa.set_memory_pool(pa.system_memory_pool())
        for setting, limit in _HEAP_LIMITS.items():
            ctypes.CDLL(None).mallopt(setting, limit)


async def sweep() -> None:
    """Streamlit keeps a visitor who has left, with their upload, until the next one leaves."""
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        sessions: Any = runtime.get_instance()._session_mgr  # it has no public way to ask
        for _, departed in sessions._session_storage._cache.expire():
            # Streamlit goes on referring to the last one to leave, so that one must be emptied.
            departed.session.shutdown()
            departed.session._session_state = SessionState()
            departed.session._fragment_storage.clear()
        keeper.prune()
        gc.collect()
        for pool in (pa.default_memory_pool(), pa.system_memory_pool()):
            pool.release_unused()
