"""The real command, in real JupyterLab, driven through a browser."""

import json
import os
import shutil
import subprocess
import sysconfig
import time

import pytest
from playwright.sync_api import expect

IDLE = "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"

SETTINGS = {
    "ServerApp": {"ip": "127.0.0.1", "open_browser": False},
    "LabApp": {
        "open_browser": False,
        "expose_app_in_browser": True,
        # JupyterLab would otherwise ask outside hosts for news, updates and extensions.
        "news_url": None,
        "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "extension_manager": "readonly",
    },
}


@pytest.fixture
def address(tmp_path):
    """Run `likeli start` with its own Jupyter folders, and give the address that it would open."""
    folders = {name: tmp_path / name.lower() for name in ("CONFIG", "DATA", "RUNTIME")}
    for folder in folders.values():
        folder.mkdir()
    (folders["CONFIG"] / "jupyter_lab_config.json").write_text(json.dumps(SETTINGS))
    env = os.environ | {f"JUPYTER_{name}_DIR": str(folder) for name, folder in folders.items()}
    command = [shutil.which("likeli", path=sysconfig.get_path("scripts")), "start"]
    with (
        (tmp_path / "log").open("w") as log,
        subprocess.Popen(command, cwd=tmp_path, env=env, stdout=log, stderr=log) as server,
    ):
        try:
            for _ in range(1200):
                if list(folders["RUNTIME"].glob("*-open.html")) or server.poll() is not None:
                    break
                time.sleep(0.1)
            opened = list(folders["RUNTIME"].glob("*-open.html"))
            assert opened, (tmp_path / "log").read_text()
            time.sleep(0.5)
            yield opened[0].as_uri()
        finally:
            server.terminate()


def test_a_student_opens_chapter_3_and_moves_the_curvature_slider(browser, address):
    page = browser.new_page(viewport={"width": 1400, "height": 1000})
    page.set_default_timeout(120_000)
    page.goto(address)
    page.get_by_role("heading", name="Likelihood, linear models and GLMs").wait_for()
    page.wait_for_function(IDLE)
    page.locator(".jp-RenderedMarkdown a", has_text="Curvature is precision").click()
    page.wait_for_function(
        f"jupyterapp.shell.currentWidget?.title.label === '01_curvature.ipynb' && {IDLE}"
    )
    assert page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')") is not False

    page.evaluate("""() => {
        const book = jupyterapp.shell.currentWidget.content;
        const shows = cell => cell.model.sharedModel.getSource().includes('explore.curvature()');
        return book.scrollToItem(book.widgets.findIndex(shows), 'start');
    }""")
    book = page.locator(".jp-NotebookPanel:not(.lm-mod-hidden)")
    picture, handle = book.locator("img.widget-image").first, book.locator(".noUi-handle").first
    handle.hover()
    before, numbers = picture.screenshot(), book.locator(".widget-html").nth(1).inner_text()
    source = picture.get_attribute("src")
    handle.hover()
    box = handle.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + 90, box["y"], steps=5)
    page.mouse.up()

    expect(picture).not_to_have_attribute("src", source, timeout=60_000)
    expect(book.locator(".widget-html").nth(1)).not_to_have_text(
        numbers, use_inner_text=True, timeout=60_000
    )
    assert picture.screenshot() != before
    assert book.locator("[data-mime-type='application/vnd.jupyter.error']").count() == 0
