"""The `swiftroll` command."""

import os
import sys


def main() -> None:
    # The matrices are too small to gain from BLAS threads, which would fight the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    for stream in (sys.stdout, sys.stderr):
        # A legacy code page must not turn "×" into a crash.
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]

    from swiftroll.cli.app import app
    from swiftroll.errors import UserError

    try:
        app(sys.argv[1:] or ["play"], prog_name="swiftroll")
    except Exception as error:
        from swiftroll import registry

        message = str(error) if isinstance(error, UserError) else registry.blame(error)
        if message is None:
            raise
        print(f"swiftroll: {message}", file=sys.stderr)
        sys.exit(2)
