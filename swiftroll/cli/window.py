"""Opening the window from a command."""

import signal
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from swiftroll.ui.workbench import Workbench


def show_window(
    prepare: Callable[[Workbench], None], log: Callable[[str], None] | None = None
) -> None:
    """Let `prepare` put something on the workbench, and show that until the person quits."""
    from swiftroll.ui.display import open_window, require_display

    require_display()
    from swiftroll.cli.progress import catching_interrupts
    from swiftroll.ui.activities import warm_up
    from swiftroll.ui.app import App
    from swiftroll.ui.workbench import Workbench

    bench = Workbench(log)
    with catching_interrupts() as interrupted:
        window = open_window()
        # Quitting in the middle of some work is a Ctrl-C, which also ends an endless loop.
        app = App(bench, window, give_up=partial(signal.raise_signal, signal.SIGINT))
        try:
            app.load(partial(prepare, bench))
            app.run(interrupted)
        finally:
            window.destroy()
            warm_up.cancel()
            bench.close()
            bench.context.sound.close()
            warm_up.wait()
