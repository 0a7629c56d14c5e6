"""How Numba compiles the engine, and where it keeps the machine code."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

Compiled = Callable[..., Any]
_numba: Any = numba  # its type stubs leave out the options used here

# Numba notices a change to a function's own file, but not to the files of the functions that it calls.
# So the cache's folder is named after every file that holds compiled code.
_PACKAGE = Path(__file__).parents[1]
_ENGINE = ["arithmetic", "block", "compiling", "engine", "links", "plan", "production", "sentences", "vectors"]
_SOURCES = [*(_PACKAGE / "networks" / f"{name}.py" for name in _ENGINE), _PACKAGE / "training" / "rules.py"]
_CACHE = Path(_numba.config.CACHE_DIR or _PACKAGE / "__pycache__") / (
    "engine-" + hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:16]
)

# The engine makes no arrays of its own, so it can do without reference counts (`_nrt`), which are slow.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "nogil": True}


def compiled(function: Compiled) -> Compiled:
    """Compile a function that Python calls."""
    usual, _numba.config.CACHE_DIR = _numba.config.CACHE_DIR, str(_CACHE)
    try:
        return _numba.njit(function, cache=True, **_OPTIONS)
    finally:
        _numba.config.CACHE_DIR = usual


def inner(function: Compiled) -> Compiled:
    """Compile a function that only compiled functions call."""
    return _numba.njit(function, no_cpython_wrapper=True, **_OPTIONS)


def inlined(function: Compiled) -> Compiled:
    """The same, for a function that is short or has one caller, where the call itself would be a large cost."""
    return _numba.njit(function, no_cpython_wrapper=True, forceinline=True, **_OPTIONS)


def view(function: Compiled) -> Compiled:
    """The same, for one that returns a `part` of an array. Numba allows that only with reference counts."""
    return _numba.njit(function, no_cpython_wrapper=True, forceinline=True, **_OPTIONS | {"_nrt": True})
