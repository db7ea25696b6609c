"""Where the shipped data lives: inside the package in a wheel, beside `app/` in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE if (_PACKAGE / "static").is_dir() else _PACKAGE.parents[1]

STATIC = _ROOT / "static"
TEMPLATES = _ROOT / "templates"
MODELS = _ROOT / "models"
