import sys

if __name__ == "__main__":
    # `python -m` lets the current folder be imported from, and it may be a stranger's run.
    if not sys.flags.safe_path:
        del sys.path[0]
    from swiftroll.cli import main

    main()
