"""Files that a person names for a command's result. Someone else's is never replaced unasked."""

import re
from pathlib import Path

from swiftroll.errors import UserError
from swiftroll.store import files

_MODULE = rb'"""A champion exported from swiftroll'
_SCRIPT = rb'\(\(\) => \{\s+const about = \{"game"'
# A model's first two fields are its IR version and its producer's name.
_ONNX_MODEL = rb"\x08[\x00-\x7f]\x12\x09swiftroll"
EXPORT = rb"\A(?:%b|%b|%b)" % (_MODULE, _SCRIPT, _ONNX_MODEL)
"""How an exported champion begins."""
_GIF_COMMENT = b"\x21\xfe\x09swiftroll\x00"
RECORDING = re.escape(_GIF_COMMENT) + rb";\Z"
"""How a GIF from `signed_gif` ends."""


def signed_gif(content: bytes) -> bytes:
    """The same picture, with a comment block before the byte that closes the file."""
    return content[:-1] + _GIF_COMMENT + content[-1:]


def require_free(path: Path, mark: bytes, *, overwrite: bool) -> None:
    """Refuse a file that holds anything but an earlier result, which the pattern `mark` finds."""
    if not path.parent.is_dir():
        raise UserError(f"There is no folder {path.parent} to write {path.name} in.")
    if not path.exists():
        return
    if not path.is_file():
        raise UserError(f"{path} is a folder or a device. Give a file's name.")
    if not overwrite and (content := files.read(path)) and not re.search(mark, content):
        raise UserError(
            f"{path} exists, and is not an earlier result of this command. "
            "Choose another name, or add --overwrite."
        )
