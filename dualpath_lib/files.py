"""Reading users' text and YAML within limits, and writing files safely."""

import csv
import io
import re
import unicodedata
import uuid
from collections.abc import Iterable, Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from dualpath_lib.errors import InputError, expect, unknown

MAX_YAML_BYTES = 250_000
MAX_YAML_EXPANDED = 1_000_000  # characters, once every alias is written out
MAX_NESTING = 20

Keys = tuple[str | int, ...]
Model = TypeVar("Model", bound=BaseModel)


def as_path(given: object) -> Path:
    return Path(expect(given, str | Path, "a path"))


def read_text(path: str | Path, limit: int) -> str:
    """The text of a UTF-8 file of at most `limit` bytes."""
    try:
        with as_path(path).open("rb") as file:
            data = file.read(limit + 1)
        if len(data) > limit:
            raise InputError(f"{path}: larger than the limit of {limit:,} bytes")
        text = io.StringIO(data.decode("utf-8-sig"), newline=None).read()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text; save the file as UTF-8") from None
    if control := re.search(r"[\x00-\x08\x0e-\x1f]", text):
        line = text.count("\n", 0, control.start()) + 1
        raise InputError(f"{path}, line {line}: holds the invisible control character {control[0]!r}; remove it")
    return unicodedata.normalize("NFC", text)


def write_atomically(path: Path, data: bytes | str) -> None:
    """Write `path` whole or not at all, whenever the process is killed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(data.encode() if isinstance(data, str) else data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Rows as CSV. A space goes before any text that a spreadsheet would run as a formula."""

    def cell(value: object) -> str:
        if not isinstance(value, str):
            value = str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)
        formula = value and value[0] in "=+-@\t\r" and not re.fullmatch(r"[-+]\d*\.?\d+([eE][-+]?\d+)?", value)
        return f" {value}" if formula else value

    lines: list[str] = []  # with its own line ending, \r\n, the writer quotes any cell that has either character
    csv.writer(SimpleNamespace(write=lines.append)).writerows(map(cell, row) for row in rows)
    return "".join(line[:-2] + "\n" for line in lines)


class Document:
    """Nested data that remembers the line each entry came from, for error messages."""

    def __init__(self, data: Mapping[str, Any], source: object) -> None:
        self.data, self.source = dict(data), source
        self.lines: dict[Keys, int] = {}

    @classmethod
    def read(cls, path: Path) -> "Document":
        """Read a YAML file. Every scalar stays text, so `no` and `null` remain words."""
        document = cls({}, path)
        room = MAX_YAML_EXPANDED

        def plain(node: yaml.Node, keys: Keys) -> Any:
            nonlocal room
            document.lines.setdefault(keys, node.start_mark.line + 1)
            room -= 4 + len(node.value)
            if len(keys) > MAX_NESTING:
                raise RecursionError
            if room < 0:
                raise InputError(f"{path}: its aliases expand past the limit of {MAX_YAML_EXPANDED:,} characters")
            if isinstance(node, yaml.ScalarNode):
                return node.value
            if isinstance(node, yaml.SequenceNode):
                return [plain(child, (*keys, i)) for i, child in enumerate(node.value)]
            mapping = {}
            for key, child in node.value:
                if not isinstance(key, yaml.ScalarNode):
                    raise document.error(keys, "a key must be plain text")
                room -= len(key.value)
                document.lines[*keys, key.value] = key.start_mark.line + 1
                if key.value in mapping:
                    raise document.error((*keys, key.value), "this key is given twice")
                mapping[key.value] = plain(child, (*keys, key.value))
            return mapping

        try:
            root = yaml.compose(read_text(path, MAX_YAML_BYTES).replace("\xa0", " "), Loader=yaml.BaseLoader)
            data = plain(root, ()) if root else {}
        except RecursionError:
            raise InputError(f"{path}: nested deeper than the limit of {MAX_NESTING} levels") from None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise InputError(f"{path}, line {line}: not valid YAML: {error.problem}") from None
        except yaml.YAMLError as error:
            raise InputError(f"{path}: not valid YAML: {' '.join(str(error).split())}") from None
        if not isinstance(data, dict):
            raise InputError(f"{path}, line 1: expected lines of the form `key: value`")
        document.data = data
        return document

    def error(self, keys: Keys, cause: str) -> InputError:
        """An error that names the file, the line and the entry at `keys`."""
        lines = [self.lines[keys[:n]] for n in range(len(keys), 0, -1) if keys[:n] in self.lines]
        place = [str(self.source), *(f"line {line}" for line in lines[:1]), ".".join(map(str, keys))]
        return InputError(f"{', '.join(filter(None, place))}: {cause}")

    def validate(self, model: type[Model]) -> Model:
        """The data as `model`, or an error for its first fault. A misspelt key comes first."""
        try:
            return model.model_validate(self.data)
        except ValidationError as error:
            fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        cause = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "extra_forbidden":
            schema = model.model_json_schema()
            sections = [schema] if len(fault["loc"]) == 1 else schema["$defs"].values()
            cause = unknown("key", str(fault["loc"][-1]), (key for part in sections for key in part["properties"]))
        elif fault["type"] == "missing":
            cause = "this key is missing"
        elif fault["type"] in ("model_type", "dict_type"):
            cause = "expected entries of the form `key: value`"
        elif isinstance(fault["input"], str | int | float):
            cause += f", not {fault['input']!r}"
        raise self.error(fault["loc"], cause)
