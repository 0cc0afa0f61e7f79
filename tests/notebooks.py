"""Runs the example notebook in a real kernel."""

import json
import os
from pathlib import Path

import nbformat
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient

EXAMPLE = Path(__file__).parent.parent / "docs" / "example.ipynb"


def run_example(python, folder):
    """What the cells show. Raises if a cell fails."""
    (spec := folder / "kernels" / "example").mkdir(parents=True)
    words = [os.fspath(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    (spec / "kernel.json").write_text(json.dumps({"argv": words, "language": "python"}))
    specs = KernelSpecManager(kernel_dirs=[str(spec.parent)])
    kernel = KernelManager(kernel_name="example", kernel_spec_manager=specs)
    notebook = nbformat.read(EXAMPLE, 4)
    client = NotebookClient(notebook, kernel, timeout=300, resources={"metadata": {"path": folder}})
    client.execute(cleanup_kc=True)
    assert {"report.html", "paper.docx"} <= {path.name for path in folder.iterdir()}
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]
