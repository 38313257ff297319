"""Opening the window from a command."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from swiftroll.ui.workbench import Workbench


@contextmanager
def window(log: Callable[[str], None] | None = None) -> Iterator["Workbench"]:
    """Yields a workbench to put something on, then shows it until the person quits."""
    from swiftroll.ui.display import open_window, require_display

    require_display()
    from swiftroll.cli.progress import catching_interrupts
    from swiftroll.ui.app import App
    from swiftroll.ui.workbench import Workbench

    bench = Workbench(log)
    with catching_interrupts() as interrupted:
        try:
            yield bench
            screen = open_window()
            App(bench, screen).run(interrupted)
            screen.destroy()
        finally:
            bench.close()
            bench.context.sound.close()
