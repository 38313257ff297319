"""Where the shipped files are: inside the package once installed, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
ROOT = _PACKAGE if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent
ASSETS = ROOT / "assets"
CONFIGS = ROOT / "configs"
