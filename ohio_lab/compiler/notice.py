"""Tells `base.progress` when numba compiles, since a busy machine is slow even with the cache."""

from numba.core import event

from ohio_lab.base.progress import COMPILER_STARTED


class _Listener(event.Listener):
    def on_start(self, _: event.Event) -> None:
        COMPILER_STARTED.set()

    def on_end(self, _: event.Event) -> None:
        pass


event.register("numba:compile", _Listener())
