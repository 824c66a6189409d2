"""The notebooks run, at a small size, and are committed with their output."""

import nbformat
import pytest
from nbclient import NotebookClient

from support import ROOT

pytestmark = pytest.mark.slow

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_complete_and_runs(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert all(output.output_type != "error" for cell in code for output in cell.outputs)
    assert notebook.cells[0].source.partition("\n")[0].endswith("?")

    for cell in code:
        if "parameters" in cell.metadata.get("tags", []):
            cell.source += "\nGAMES = 40"
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert all(output.get("name") != "stderr" for cell in code for output in cell.outputs)
