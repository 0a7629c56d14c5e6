"""Trials: what each network said for each item, as a table to take to a statistics program."""

import sys
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from dualpath_lib.files import csv_text, write_atomically
from dualpath_lib.language.message import Item
from dualpath_lib.training.run import Run


def trials(run: Run, items: Sequence[Item], architectures: Sequence[str], epoch: int | None) -> pd.DataFrame:
    targets = [item.sentence for item in items]
    forms = [run.grammar.paraphrases(item.message) | {item.sentence} for item in items] if run.grammar else None
    tables = []
    for architecture in architectures:
        for subject in run.subjects:
            produced = run.speaker(architecture, subject, epoch).utter(items)
            table = pd.DataFrame({"architecture": architecture, "subject": subject, "item": range(1, len(items) + 1)})
            table["target"], table["produced"] = targets, produced
            table["correct"] = table["produced"] == table["target"]
            if forms:
                table["valid"] = [said in valid for said, valid in zip(produced, forms, strict=True)]
            tables.append(table)
    result = pd.concat(tables, ignore_index=True)
    extras = dict.fromkeys(name for item in items for name in item.extras)
    for name in extras:
        column = name
        while column in result or (column != name and column in extras):
            column = f"corpus_{column}"  # the user's column is called like one of ours
        result[column] = [item.extras.get(name, "") for item in items] * len(tables)
    return result


def write_trials(table: pd.DataFrame, path: str | Path | None = None) -> None:
    """Write a table as CSV to `path`, or to standard output. No word becomes a spreadsheet formula."""
    text = csv_text([table.columns, *table.astype(object).where(table.notna(), None).to_numpy().tolist()])
    if path is None:
        sys.stdout.write(text)
    else:
        write_atomically(Path(path), text)
