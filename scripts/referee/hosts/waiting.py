"""Waits for calls in other threads, in a way that Ctrl-C always ends."""

from collections.abc import Collection
from concurrent.futures import FIRST_COMPLETED, Future, wait

_HEED_SIGNALS_EVERY = 0.2  # seconds


def first_finished[T](futures: Collection[Future[T]]) -> set[Future[T]]:
    # The signal may be delivered to another thread, and then wakes no wait without a time limit.
    while futures:
        if done := wait(futures, _HEED_SIGNALS_EVERY, FIRST_COMPLETED).done:
            return done
    return set()
