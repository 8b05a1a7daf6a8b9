"""Silences the start-up chatter that native libraries write straight to standard error."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_STDERR = 2
_redirecting = threading.RLock()


@contextmanager
def quiet_stderr() -> Iterator[None]:
    with _redirecting, open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        if sys.stderr:
            sys.stderr.flush()
        original = os.dup(_STDERR)
        os.dup2(nowhere.fileno(), _STDERR)
        try:
            yield
        finally:
            os.dup2(original, _STDERR)
            os.close(original)
