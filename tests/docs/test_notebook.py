"""The researcher's notebook runs in a real kernel, and prints what is stored with it."""

import nbformat
from nbclient import NotebookClient

from support.program import ROOT, WITH_PACKAGE


def printed(notebook):
    return [
        "".join(output.text for output in cell.outputs if output.get("name") == "stdout")
        for cell in notebook.cells
        if cell.cell_type == "code"
    ]


def test_the_notebook_runs_and_prints_what_it_shows(tmp_path, monkeypatch):
    for name, value in (WITH_PACKAGE | {"IPYTHONDIR": tmp_path, "JUPYTER_RUNTIME_DIR": tmp_path}).items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.delenv("MPLBACKEND")
    notebook = nbformat.read(ROOT / "docs/tutorials/researcher.ipynb", as_version=4)
    stored = printed(notebook)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert printed(notebook) == stored
    shown = [kind for cell in notebook.cells for output in cell.get("outputs", []) for kind in output.get("data", {})]
    assert {"image/png", "text/html"} <= set(shown)
