"""The conventions that the export and the student's edition rely on."""

import json
import re
from collections import Counter

import pytest
from the_book import CHAPTERS, NBS, NOTEBOOKS, cells, label, texts


def module(path):
    found = re.search(r"(?m)^#\| default_exp (\S+)", "\n".join(texts(path, "code")))
    return found and found[1]


def test_no_two_notebooks_export_to_one_module():
    owners = Counter(filter(None, map(module, NOTEBOOKS)))
    assert owners.most_common(1)[0][1] == 1, owners.most_common(3)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=label)
def test_notebook_has_a_title_and_no_stored_output(path):
    assert cells(path)[0]["cell_type"] == "markdown"
    assert texts(path, "markdown")[0].startswith("# ")
    assert not any(cell.get("outputs") for cell in cells(path))
    assert "widgets" not in json.loads(path.read_bytes())["metadata"]


@pytest.mark.parametrize("chapter", CHAPTERS, ids=label)
def test_chapter_exports_to_the_package_of_its_name(chapter):
    modules = filter(None, map(module, chapter.glob("*.ipynb")))
    assert {name.partition(".")[0] for name in modules} <= {chapter.name.partition("_")[2]}


@pytest.mark.parametrize("path", [p for p in NOTEBOOKS if p.parent in CHAPTERS], ids=label)
def test_only_picture_modules_import_drawing_libraries(path):
    exported = "\n".join(
        text for text in texts(path, "code") if re.search(r"(?m)^#\| export", text)
    )
    draws = re.search(
        r"(import|from) (matplotlib|ipywidgets|likeli\.workbook\.(style|ex))", exported
    )
    assert not draws or module(path).endswith("_pictures")


@pytest.mark.parametrize("chapter", CHAPTERS, ids=label)
def test_equations_are_numbered_in_order(chapter):
    prose = "\n".join(
        t for path in sorted(chapter.glob("*.ipynb")) for t in texts(path, "markdown")
    )
    tags = re.findall(r"\\tag\{(.*?)\}", prose)
    assert tags == [f"{chapter.name[0]}.{n + 1}" for n in range(len(tags))]


def test_index_links_to_every_notebook_of_the_edition():
    linked = re.findall(r"\]\((\S+\.ipynb)\)", "\n".join(texts(NBS / "index.ipynb", "markdown")))
    wanted = {label(path) for path in NOTEBOOKS if "answers" not in path.parts}
    assert set(linked) == wanted - {"index.ipynb"}


def test_no_formula_in_a_call_out_spans_lines():
    """JupyterLab would typeset the quotation marks at the start of each line."""
    for path in NOTEBOOKS:
        prose = re.sub(r"`.*?`", "", "\n".join(texts(path, "markdown")))
        assert not [x for x in re.findall(r"(?s)\$\$.*?\$\$|\$.*?\$", prose) if "\n>" in x], path
