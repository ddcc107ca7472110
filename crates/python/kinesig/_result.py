import json
from typing import Any, TypeVar

Own = TypeVar("Own", bound="Result")


class Result(dict[str, Any]):
    """What the command's `--json` gives, with its fields also as attributes. Rates are fractions.

    It prints as the command does.
    """

    _text: str | None = None

    def __getattr__(self, name: str) -> Any:
        if name in self:
            return self[name]
        raise AttributeError(f"this result has no {name!r}; it has {', '.join(self)}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __repr__(self) -> str:
        return super().__repr__() if self._text is None else self._text

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(repr(self))


def result(shown: tuple[str, str]) -> Result:
    """From a result's text and its JSON."""
    return result_as(Result, shown)


def result_as(kind: type[Own], shown: tuple[str, str]) -> Own:
    """The same as a subclass."""
    parsed = kind(json.loads(shown[1], object_hook=Result))
    parsed._text = shown[0]
    return parsed
