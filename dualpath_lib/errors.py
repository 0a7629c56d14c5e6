"""The one error that the library raises for bad input, and the checks that raise it most often."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from numbers import Real
from typing import Any


class InputError(ValueError):
    """A file, message or setting that cannot be used. The text names the place and the cause."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is no known `kind`, and suggest what may have been meant."""
    names = {other.casefold(): other for other in known}
    if close := get_close_matches(name.casefold(), names, n=1):
        return f"unknown {kind} {name!r}; did you mean {names[close[0]]!r}?"
    listed = ", ".join(list(names.values())[:12]) + (", ..." if len(names) > 12 else "")
    return f"unknown {kind} {name!r}; known: {listed or 'none'}"


def among(kind: str, name: object, known: Collection[str]) -> str:
    """`name`, if it is a known `kind`."""
    if not isinstance(name, str) or name not in known:
        raise InputError(unknown(kind, str(name), known))
    return name


def within(what: str, number: Any, low: int, high: int, *, whole: bool = False) -> Any:
    """`number`, if it is from `low` to `high`."""
    is_number = isinstance(number, Real)
    if not is_number or not low <= number <= high or (whole and number % 1):
        raise InputError(f"{what} must be a {'whole ' * whole}number from {low} to {high:,}, not {number!r}")
    return int(number) if whole else number


def expect(given: Any, kind: Any, wanted: str) -> Any:
    """`given`, if it is an instance of `kind`."""
    if not isinstance(given, kind):
        plain = isinstance(given, str | Real | None)
        raise InputError(f"expected {wanted}, not {repr(given)[:120] if plain else type(given).__name__}")
    return given


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put `place` in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
