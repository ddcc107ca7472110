"""Keywords as the command's flags, which the native module parses."""

import os
from collections.abc import Iterable, Mapping

StrPath = str | os.PathLike[str]


def flags(**keywords: object) -> list[str]:
    """`None` and `False` give no flag, and `True` one without a value."""
    given = {f"--{name.replace('_', '-')}": value for name, value in keywords.items()}
    return [
        flag if value is True else f"{flag}={_text(value)}"
        for flag, value in given.items()
        if value is not None and value is not False
    ]


def _text(value: object) -> str:
    if isinstance(value, Mapping):
        return ",".join(f"{name}={own}" for name, own in value.items())
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(str, value))
    # pandas makes floats of whole ids as soon as one is missing.
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(os.fspath(value) if isinstance(value, os.PathLike) else value)
