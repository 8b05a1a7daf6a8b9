"""Messages and progress for people. They go to standard error, so results can be piped."""

import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

# Controls, lone surrogates, and the marks that reorder what a terminal shows.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SECONDS_BETWEEN_LINES = 60


def printable(text: object) -> str:
    """Users' text, with nothing in it that a terminal would act on."""
    if (text := str(text)).isprintable():
        return text
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def escaped_for_json(line: str) -> str:
    """The same JSON, with the characters that `printable` escapes in JSON's own escapes."""
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", line)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


@contextmanager
def progress(title: str, total: int, done: int = 0) -> Iterator[Callable[[], None]]:
    """Yield a function that counts a step. A log file gets a line a minute instead of a bar."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    live = console.is_terminal or console.is_jupyter
    with Progress(
        console=console, transient=True, disable=not live, speed_estimate_period=600
    ) as bar:
        task = bar.add_task(title, total=total, completed=done)
        last_line = time.monotonic()

        def advance() -> None:
            nonlocal last_line
            bar.advance(task)
            if not live and time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
                last_line, state = time.monotonic(), bar.tasks[0]
                left = timedelta(seconds=round(state.time_remaining or 0))
                say(f"{title}: {state.percentage:.0f}%, {left} left")

        yield advance
