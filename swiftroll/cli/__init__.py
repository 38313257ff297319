"""The `swiftroll` command."""

import os
import signal
import sys
from contextlib import suppress

from swiftroll.cli.output import prepare_streams
from swiftroll.engine.playing.blas import pin_environment
from swiftroll.errors import UserError


def main() -> None:
    pin_environment()
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
    # After a forced exit, multiprocessing tidies up behind the workers. It need not say so.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:::multiprocessing.resource_tracker")
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        # KeyboardInterrupt cannot leave compiled code. A command with work to save catches Ctrl-C.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        prepare_streams()
        from swiftroll.cli.app import app

        try:
            app(sys.argv[1:] or ["play"], prog_name="swiftroll")
        finally:
            sys.stdout.flush()
    except Exception as error:
        message = explain(error)
        if message is None:
            raise
        with suppress(OSError):
            print(f"swiftroll: {message}", file=sys.stderr)
        sys.exit(2)


def explain(error: Exception) -> str | None:
    """A short message for what the user can mend. The rest is a bug, and keeps its traceback."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory. Try a smaller population or network, or fewer courses."
    from swiftroll import registry
    from swiftroll.store.files import refusal

    return registry.blame(error) or (refusal(error) if isinstance(error, OSError) else None)
