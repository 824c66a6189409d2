"""A private JupyterLab, and Chromium pointed at it."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat
from playwright.sync_api import sync_playwright

SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}
READY = """() => window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel
    ?.status === "idle" """


def _environment(folder):
    for name, values in SETTINGS.items():
        path = folder / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    private = {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "IPYTHONDIR": "ipython",
    }
    return os.environ | {name: str(folder / place) for name, place in private.items()}


def _address(server, folder):
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        for path in (folder / "runtime").glob("jpserver-*.json"):
            if (text := path.read_text()).endswith("}"):
                return json.loads(text)["url"]
        time.sleep(0.1)
    raise AssertionError(f"JupyterLab did not start:\n{(folder / 'log').read_text()}")


class Lab:
    def __init__(self, page, address, token, folder):
        self.page, self.address, self.token, self.folder = page, address, token, folder

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def reload(self, name, tables):
        """Reload, and wait for this many tables.

        JupyterLab waits two seconds for each widget's model, and does not look again if they end
        just as the models come. That is retried. A model that is truly lost is lost every time.
        """
        logged, shown = [], self.page.locator(".ohio-lab")
        self.page.on("console", lambda message: logged.append(message.text))
        self.page.on("dialog", lambda leaving: leaving.accept())
        for _ in range(3):
            logged.clear()
            self.page.goto(f"{self.address}lab/tree/{name}")
            while not any("widget model not found" in text for text in logged):
                if shown.count() == tables:
                    return
                self.page.wait_for_timeout(200)
        raise AssertionError("A table was lost in each of three reloads.")

    def run(self, name, *cells):
        """Open a new notebook of these cells, and run them all."""
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)
        self.page.goto(f"{self.address}lab/tree/{name}?token={self.token}&reset")
        self.page.wait_for_function(READY)
        self.command("notebook:run-all-cells")


@contextmanager
def open_lab(folder, chromium, **page_options):
    token = secrets.token_hex(16)
    command = [
        sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1",
        "--port=0", f"--ServerApp.root_dir={folder}", f"--IdentityProvider.token={token}",
        "--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly",
        "--ServerApp.jpserver_extensions=jupyter_lsp=False",
    ]  # fmt: skip
    with (folder / "log").open("w") as log:
        server = subprocess.Popen(command, env=_environment(folder), stdout=log, stderr=log)
    try:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium)
            page = browser.new_page(**{"viewport": {"width": 1400, "height": 1000}} | page_options)
            page.set_default_timeout(180_000)  # a cold cache means compiling
            yield Lab(page, _address(server, folder), token, folder)
    finally:
        server.terminate()
        server.wait(60)
