"""Commands as they are printed for a person to paste into a terminal."""

import os
import re
import shlex
import sys
from pathlib import Path

from swiftroll import registry

WINDOWS = sys.platform == "win32"


def command(*words: str | Path) -> str:
    """`swiftroll WORDS`, quoted, with a `--load` for each file of the user's that they leave out.

    Give files and folders as a Path, so that one named `-run` is not taken for an option. Print
    the result at the end of a line, where no full stop can be copied with it.
    """
    texts = [_path_text(word) if isinstance(word, Path) else word for word in words]
    parts = {part for text in texts for part in (text, *re.split("[=,]", text))}
    named = {os.path.realpath(os.path.expanduser(part)) for part in parts}  # noqa: PTH111
    for file in registry.loaded_files():
        if str(file) not in named:
            nearby = file.is_relative_to(Path.cwd())
            texts += ["--load", _path_text(file.relative_to(Path.cwd()) if nearby else file)]
    return " ".join(["swiftroll", *map(_quote_for_windows if WINDOWS else shlex.quote, texts)])


def _path_text(path: Path) -> str:
    text = str(path)
    return f".{os.sep}{text}" if re.match(r"[^\w./\\]", text) else text


def _quote_for_windows(word: str) -> str:
    """A spelling that both cmd and PowerShell read as `word`."""
    if re.fullmatch(r"[\w./\\:=+-]+", word):
        return word
    if "`" in word:
        # No spelling of a backtick suits both. This is PowerShell's.
        return "'" + word.replace("'", "''") + "'"
    if "$" in word or word.count("%") > 1:
        # Both expand a variable inside double quotes, but not when a quote splits off its name.
        pieces = re.sub(r"[^\w./\\:=+-]+", lambda found: _quoted(found.group()), word)
        return pieces.replace('\\"', '/"')  # A backslash would escape the quote after it.
    return _quoted(word)


def _quoted(text: str) -> str:
    # A backslash before a quote would escape it, unless it is doubled.
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", text).replace('"', '""') + '"'
