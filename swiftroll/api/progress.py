"""One progress bar, for a terminal and for a notebook."""

import math
import sys
import time
from datetime import timedelta
from html import escape
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from rich.console import Console

REFRESH_SECONDS = 0.25


def error_console() -> Console:
    from rich.console import Console

    return Console(stderr=True, markup=False, highlight=False, soft_wrap=True)


class Bar:
    """Draws nothing. It is what a pipe or a log file gets."""

    visible = False
    text = ""
    """What it last showed, or would have."""
    _updated = -math.inf

    @property
    def is_due(self) -> bool:
        return time.monotonic() - self._updated >= REFRESH_SECONDS

    def update(self, fraction: float | None, text: str) -> None:
        """`fraction` is None while nobody can tell how far there is to go."""
        self.text, self._updated = text, time.monotonic()

    def say(self, message: str) -> None:
        """Print a line that stays."""
        print(message, file=sys.stderr, flush=True)

    def __enter__(self) -> Self:
        self.update(None, "starting")
        return self

    def __exit__(self, *error: object) -> None:
        pass


class TerminalBar(Bar):
    visible = True

    def __init__(self, console: Console) -> None:
        from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

        self._progress = Progress(
            BarColumn(bar_width=24),
            TimeElapsedColumn(),
            TextColumn("{task.description}", markup=False),
            console=console,
            refresh_per_second=1 / REFRESH_SECONDS,
            # What is printed to the same screen goes above the bar. What is piped stays piped.
            redirect_stdout=sys.stdout.isatty(),
        )
        self._task = self._progress.add_task("", total=None)

    def update(self, fraction: float | None, text: str) -> None:
        super().update(fraction, text)
        total = None if fraction is None else 1
        self._progress.update(self._task, total=total, completed=fraction, description=text)

    def say(self, message: str) -> None:
        self._progress.console.print(message)

    def __enter__(self) -> Self:
        self._progress.start()
        return super().__enter__()

    def __exit__(self, *error: object) -> None:
        self._progress.stop()


class NotebookBar(Bar):
    """Plain HTML, since rich's own needs widgets, which a saved notebook loses."""

    visible = True

    def __init__(self) -> None:
        from IPython.display import display

        show: Any = display
        self._output = show({"text/plain": ""}, raw=True, display_id=True)
        self._started = time.monotonic()
        self._fraction: float | None = None

    def update(self, fraction: float | None, text: str) -> None:
        super().update(fraction, text)
        self._fraction = fraction
        line = f"{timedelta(seconds=int(time.monotonic() - self._started))} {text}"
        value = "" if fraction is None else f' value="{fraction:.3f}"'
        html = f'<progress{value} style="vertical-align:middle"></progress> {escape(line)}'
        self._output.update({"text/plain": line, "text/html": html}, raw=True)

    def say(self, message: str) -> None:
        print(message, flush=True)  # A notebook paints standard error red.

    def __exit__(self, *error: object) -> None:
        if self._fraction is None:  # It would go on moving for ever.
            self.update(0, self.text)


def progress_bar(wanted: bool = True) -> Bar:
    console = error_console()
    if wanted and console.is_jupyter:
        return NotebookBar()
    return TerminalBar(console) if wanted and console.is_terminal else Bar()
