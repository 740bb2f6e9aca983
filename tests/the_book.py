"""The notebooks of the book, as the tests read them."""

import json
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
NBS = ROOT / "nbs"
NOTEBOOKS = sorted(p for p in NBS.rglob("*.ipynb") if ".ipynb_checkpoints" not in p.parts)
CHAPTERS = sorted({p.parent for p in NOTEBOOKS if p.parent.name[0].isdigit()})


def label(path):
    return path.relative_to(NBS).as_posix()


def cells(path):
    return json.loads(path.read_bytes())["cells"]


def texts(path, kind):
    return ["".join(cell["source"]) for cell in cells(path) if cell["cell_type"] == kind]


def checked_exercises(path):
    return re.findall(r'(?m)^check\("([\d.]+)", answer\)$', "\n".join(texts(path, "code")))
