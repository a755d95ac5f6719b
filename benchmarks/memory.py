"""Peak memory of a whole tree of processes."""

import threading
from contextlib import suppress

import psutil


class PeakMemory:
    """Samples the summed resident memory of this process's descendants while a block runs."""

    gigabytes = 0.0

    def __enter__(self) -> "PeakMemory":
        self._done = threading.Event()
        self._sampler = threading.Thread(target=self._sample)
        self._sampler.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._done.set()
        self._sampler.join()

    def _sample(self) -> None:
        while not self._done.wait(0.25):
            with suppress(psutil.NoSuchProcess):
                children = psutil.Process().children(recursive=True)
                self.gigabytes = max(self.gigabytes, sum(child.memory_info().rss for child in children) / 1e9)
