"""Frames as pandas reads them from real files give the clean fit, or a message with the cause."""

import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import likeli as lk

SHIPS, TREES = lk.load("ships"), lk.load("trees")
FORMULA = "incidents ~ type + I(months^2)"


def by_hand(rows):
    columns = [
        np.ones(len(rows)),
        *(rows["type"] == level for level in "BCDE"),
        (rows["months"] / 1e4) ** 2,
    ]
    beta = np.linalg.lstsq(np.column_stack(columns), rows["incidents"])[0]
    return beta * [1, 1, 1, 1, 1, 1e-8]


@pytest.mark.parametrize(
    "text", [object, "string", "string[pyarrow]", "category", "large_string[pyarrow]"]
)
@pytest.mark.parametrize(
    "number", [object, "Int32", "UInt16", "Float64", "float32", "int32[pyarrow]"]
)
def test_column_types_with_missing_values(text, number):
    frame = SHIPS.astype({"type": text, "months": number, "incidents": number})
    frame = frame.assign(
        type=frame["type"].mask(frame.index == 3), months=frame["months"].mask(frame.index == 9)
    )
    fit, kept = lk.lm(FORMULA, frame), SHIPS.drop([3, 9])
    assert_allclose(fit.params, by_hand(kept))
    assert fit.fitted.index.equals(kept.index) and "rows left out (missing values)  2" in repr(fit)
    assert lk.predict(fit, frame)["estimate"].isna().to_numpy().nonzero()[0].tolist() == [3, 9]


@pytest.mark.parametrize(
    "index",
    [
        [7] * 34,
        np.arange(34)[::-1],
        list("ab" * 17),
        pd.MultiIndex.from_frame(SHIPS[["type", "operation"]]),
        pd.date_range("2020", periods=34),
    ],
)
def test_any_index_with_a_missing_value(index):
    frame = SHIPS.assign(months=SHIPS["months"].mask(SHIPS.index == 5)).set_axis(index)
    fit = lk.lm(FORMULA, frame)
    assert_allclose(fit.params, by_hand(SHIPS.drop(5)))
    assert lk.residuals(fit).index.equals(frame.index.delete(5))


def test_weights_in_a_series_are_matched_by_label_or_refused():
    w = TREES["height"]
    wanted = np.polyfit(TREES["girth"], TREES["volume"], 1, w=w**0.5)[::-1]
    assert_allclose(lk.lm("volume ~ girth", TREES, weights=w[::-1]).params, wanted)
    for frame, weights in ((TREES, w[1:]), (TREES.set_axis(np.arange(31) % 16), w)):
        with pytest.raises(lk.LikeliError, match="labels of weights"):
            lk.lm("volume ~ girth", frame, weights=weights)


def test_the_frame_is_not_changed_and_later_changes_do_not_reach_the_fit():
    frame = TREES.copy()
    fit = lk.lm("volume ~ girth", frame)
    pd.testing.assert_frame_equal(frame, TREES)
    frame.loc[:, ["volume", "girth"]] = 1.0
    frame.loc[:, "height"] = 1
    rss = [
        np.linalg.lstsq(TREES[x].assign(one=1), TREES["volume"])[1].item()
        for x in (["girth"], ["girth", "height"])
    ]
    assert_allclose(
        [fit.deviance, lk.add1(fit, "height")["deviance"].item()], [rss[0], rss[0] - rss[1]]
    )


def test_unused_levels_and_blank_cells():
    frame = SHIPS.assign(
        type=pd.Categorical(SHIPS["type"].mask(SHIPS.index == 0, " "), ["none", " ", *"ABCDE"])
    )
    assert_allclose(lk.lm(FORMULA, frame).params, by_hand(SHIPS[1:]))


def saved(frame, **options):
    return frame.to_csv(index=False, **options)


FILES = {
    "ships": (
        SHIPS.assign(months=SHIPS["months"] / 8),
        "incidents ~ type + operation + offset(log(months))",
    ),
    "trees": (TREES, "volume ~ log(girth) + height"),
}
AS_SAVED = {
    "windows": (lambda d: "\ufeff" + saved(d, lineterminator="\r\n"), None),
    "all quoted": (lambda d: saved(d, quoting=1), None),
    "row numbers": (lambda d: d.to_csv(), None),
    "empty rows": (lambda d: saved(d) + "\n" + ("," * (d.shape[1] - 1) + "\n") * 3, None),
    "empty column": (lambda d: saved(d).replace("\n", ",\n"), None),
    "spaces in cells": (lambda d: saved(d[:0]) + saved(d, header=False).replace(",", " , "), None),
    "lower-case labels": (lambda d: saved(d).lower(), None),
    "spaces in names": (lambda d: saved(d).replace(",", ", "), "Did you mean ' "),
    "capital names": (lambda d: saved(d.rename(columns=str.title)), "Did you mean '[A-Z]"),
    "semicolons": (lambda d: saved(d, sep=";"), "separator"),
    "tabs": (lambda d: saved(d, sep="\t"), "separator"),
    "decimal commas": (lambda d: saved(d, decimal=","), r"looks like numbers.*\d,\d.*decimal="),
    "title row": (lambda d: "Our data" + "," * (d.shape[1] - 1) + "\n" + saved(d), "title"),
    "bare title": (lambda d: "Our data\n" + saved(d), "title"),
    "header twice": (lambda d: saved(d) + saved(d), "looks like numbers"),
}


@pytest.mark.parametrize("how", AS_SAVED)
@pytest.mark.parametrize("name", FILES)
def test_files_as_people_save_them(name, how):
    (clean, formula), (write, cause) = FILES[name], AS_SAVED[how]
    frame, family = (
        pd.read_csv(io.BytesIO(write(clean).encode())),
        "poisson" if name == "ships" else "gamma",
    )
    if cause:
        with pytest.raises(lk.LikeliError, match=cause):
            lk.glm(formula, frame, family)
    else:
        assert_allclose(*(lk.coef_table(lk.glm(formula, d, family)) for d in (frame, clean)))


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        (TREES["girth"].astype(str) + "%", "numbers.*%"),
        ("$" + TREES["girth"].astype(str), r"numbers.*\$"),
        (TREES["girth"].astype(str) + " in", "units"),
        (TREES["girth"].astype(object).mask(TREES.index == 4, "not known"), "'not known'"),
        (TREES["girth"].astype(str).mask(TREES.index == 4, "<8"), "'<8'"),
        (pd.date_range("2020", periods=31), "dates"),
        (pd.date_range("2020", periods=31).strftime("%d/%m/%Y"), "dates"),
        (["wet", "dry"] * 15 + ["Wet"], "'Wet' and 'wet'"),
        (["wet", "dry"] * 15 + ["dry\xa0"], "case or spaces"),
        ("wet", "only the level 'wet'"),
        (np.nan, "'v' is all missing"),
        (TREES["girth"].mask(TREES.index == 4, np.inf), "infinite in row 4"),
        (TREES["girth"] * 1e200, "units"),
    ],
)
def test_doubtful_columns(column, cause):
    with pytest.raises(lk.LikeliError, match=cause):
        lk.lm("volume ~ v", TREES.assign(v=column))


def test_c_says_that_labels_are_meant_and_dates_can_give_a_number():
    frame = TREES.assign(v=["1", "2", "2 "] * 10 + ["1"], day=pd.date_range("2020", periods=31))
    assert_allclose(lk.lm("volume ~ 0 + C(v)", frame).params, frame.groupby("v")["volume"].mean())
    assert_allclose(
        lk.lm("volume ~ I(day.dt.day)", frame).params,
        np.polyfit(range(1, 32), frame["volume"], 1)[::-1],
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"weights": -TREES["girth"]}, "negative"),
        ({"weights": [1, 2]}, "31 rows"),
        ({"weights": "Height"}, "Did you mean 'height'"),
        ({"weights": 0}, "no rows"),
        ({"freq": "girth"}, "whole number"),
        ({"offset": np.inf}, "infinite"),
    ],
)
def test_bad_weights(options, cause):
    with pytest.raises(lk.LikeliError, match=cause):
        lk.lm("volume ~ girth", TREES, **options)


def test_a_cell_of_spaces_among_numbers_is_a_missing_value():
    frame = pd.read_csv(io.StringIO(saved(TREES).replace("\n8.3,", "\n ,")))
    assert_allclose(
        lk.lm("volume ~ girth", frame).params,
        np.polyfit(TREES["girth"][1:], TREES["volume"][1:], 1)[::-1],
    )
