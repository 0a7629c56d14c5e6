"""nbval can fail only if the notebooks carry outputs, and it is run strictly."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_outputs_are_stored_and_figures_described(path):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    assert all(cell.execution_count for cell in cells) and any(cell.outputs for cell in cells)
    for cell in cells:
        if any("image/png" in output.get("data", ()) for output in cell.outputs):
            assert cell.metadata.mystnb.figure.caption and cell.metadata.mystnb.image.alt


def test_nbval_fails_on_one_changed_digit_in_a_computed_sentence(tmp_path):
    notebook = nbformat.read(NOTEBOOKS[0], 4)
    data = notebook.cells[-1].outputs[0].data
    for kind in data:
        data[kind] = re.sub(r"\d", lambda digit: str((int(digit[0]) + 1) % 10), data[kind], count=1)
    nbformat.write(notebook, tmp_path / "changed.ipynb")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "changed.ipynb"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 1 and " 1 failed" in result.stdout
