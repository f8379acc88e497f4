"""A real JupyterLab on this machine, for the tests and the slider benchmark."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat


@contextmanager
def running_lab(folder):
    """Serve ``folder`` with private settings. Yields a function from cells to a notebook's URL."""
    token, private = secrets.token_hex(), folder / ".jupyter"
    names = ["JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTERLAB_SETTINGS_DIR"]
    environment = os.environ | dict.fromkeys([*names, "JUPYTERLAB_WORKSPACES_DIR"], str(private))
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        f"--IdentityProvider.token={token}",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    with (folder / "server.log").open("w") as log:
        command = [sys.executable, "-m", "jupyterlab", *options]
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 60
        while not list(private.glob("jpserver-*-open.html")):
            assert time.monotonic() < deadline, (folder / "server.log").read_text()
            time.sleep(0.1)
        base = json.loads(next(private.glob("jpserver-*.json")).read_text())["url"]

        def notebook_url(*sources):
            name = f"{secrets.token_hex(4)}.ipynb"
            kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
            cells = list(map(nbformat.v4.new_code_cell, sources))
            notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
            nbformat.write(notebook, folder / name)
            return f"{base}lab/tree/{name}?token={token}&reset"

        yield notebook_url
    finally:
        server.terminate()
        server.wait(30)


def command(page, name):
    page.evaluate("name => { jupyterapp.commands.execute(name) }", name)


def start_all(page, url):
    page.goto(url)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'",
        timeout=90_000,
    )
    command(page, "notebook:run-all-cells")


def run_all(page, url):
    """Open a notebook and run it. Returns its first figure, once that is drawn."""
    start_all(page, url)
    figure = page.locator(".rcw").first
    figure.locator(".rcw-summary:not(:empty)").wait_for(timeout=90_000)
    return figure
