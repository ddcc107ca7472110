from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from . import _native
from ._data import as_data, existing
from ._flags import StrPath, flags
from ._result import Result, result_as

if TYPE_CHECKING:
    from ._data import Source


class Profile:
    """An enrolled person, with all that `verify` needs. `enroll` and `Profile.load` make one."""

    def __init__(self, native: _native.Profile) -> None:
        self._native = native

    @classmethod
    def load(cls, path: StrPath) -> Profile:
        """Read a profile's file."""
        return cls(_native.Profile.read(existing(path)))

    @classmethod
    def from_bytes(cls, content: bytes) -> Profile:
        """Read what `bytes(profile)` gave."""
        return cls(_native.Profile.from_bytes(content))

    @property
    def header(self) -> Result:
        """Whose it is, and how it was made: `user`, `method`, `far`, `sessions` and more."""
        return Result(json.loads(self._native.header()))

    def save(self, path: StrPath) -> None:
        """Write it whole or not at all, so that only you can read it."""
        self._native.save(path)

    def __bytes__(self) -> bytes:
        return self._native.bytes()

    def __reduce__(self) -> tuple[Any, ...]:
        return Profile.from_bytes, (bytes(self),)

    def __repr__(self) -> str:
        return f"<kinesig.Profile of {self.header.user!r}>"


def enroll(
    data: Source,
    user: str | int,
    *,
    background: Source | None = None,
    far: float | None = None,
    update: Profile | StrPath | None = None,
    features: str | Sequence[str] | None = None,
    task: str | None = None,
    phrase: int | str | None = None,
    seed: int = 0,
    out: StrPath | None = None,
) -> Profile:
    """Make a profile from all of a user's sessions, with a threshold for `far`: by default 1%.

    The `background` is other people, by default those in `data`. With `update`, the sessions are
    added to that profile, which must accept each.
    """
    native, notes = _native.Profile.enroll(
        as_data(data)._native,
        None if background is None else as_data(background)._native,
        None if update is None else _as_profile(update)._native,
        out,
        flags(user=user, far=far, features=features, task=task, phrase=phrase, seed=seed),
    )
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return Profile(native)


def verify(profile: Profile | StrPath, data: Source, *, user: str | int | None = None) -> Result:
    """One decision on all of the data, or on what it has of `user`.

    Its `decision` is `accepted`, `rejected` or `undecided`. It is true only if it is `accepted`.
    """
    shown = _as_profile(profile)._native.verify(as_data(data)._native, flags(user=user))
    return result_as(_Decision, shown)


def identify(
    data: Source, profiles: Iterable[Profile] | StrPath, *, user: str | int | None = None
) -> Result:
    """Which of the profiles, or of those in a folder, the data is from.

    The result's `user` is `None` for none of these, and the result is then false.
    """
    if isinstance(profiles, str | os.PathLike):
        natives = _native.Profile.read_folder(existing(profiles))
    else:
        natives = [profile._native for profile in profiles]
    shown = _native.identify(natives, as_data(data)._native, flags(user=user))
    return result_as(_Decision, shown)


class _Decision(Result):
    """A dict is true whenever it has fields, so `if verify(...)` would let anyone in."""

    def __bool__(self) -> bool:
        return bool(self["decision"] == "accepted")


def _as_profile(profile: Profile | StrPath) -> Profile:
    return profile if isinstance(profile, Profile) else Profile.load(profile)
