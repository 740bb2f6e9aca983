"""Every explorer draws at the extremes of its controls, and every control does something."""

import io
import itertools

import ipywidgets
import pytest
from PIL import Image

from likeli.explore import explorers
from likeli.workbook.canvas import Canvas

every_explorer = pytest.mark.parametrize("explorer", explorers().values(), ids=explorers().keys())


def extremes(control):
    return (
        control.values
        if isinstance(control.start, str)
        else (control.values[0], control.values[-1])
    )


@every_explorer
def test_draws_at_every_corner_of_its_controls(explorer):
    canvas = Canvas(explorer.panels)
    for corner in itertools.product(*map(extremes, explorer.controls.values())):
        png, numbers = explorer.frame(canvas, **dict(zip(explorer.controls, corner, strict=True)))
        assert Image.open(io.BytesIO(png)).width == canvas.width
        assert numbers and all(value == value for value in numbers.values()), (corner, numbers)
        assert all(ax.get_xlabel() and ax.get_ylabel() for ax in canvas.axes)


@every_explorer
def test_each_widget_changes_the_picture_and_changes_it_back(explorer):
    _, box, picture, *_ = explorer().children
    assert isinstance(picture, ipywidgets.Image)
    first = bytes(picture.value)
    for widget, control in zip(box.children, explorer.controls.values(), strict=True):
        assert widget.description == control.label
        widget.value = next(x for x in reversed(control.values) if x != control.start)
        assert bytes(picture.value) != first, control.label
        widget.value = control.start
        assert bytes(picture.value) == first, control.label


@every_explorer
def test_has_two_or_three_prompts(explorer):
    assert len(explorer.prompts) in (2, 3)
