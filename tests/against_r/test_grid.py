"""Family by link by weights by offset by factors, against the answers that answers.R wrote."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import likeli as lk

HERE = Path(__file__).parent
DATA = pd.read_csv(HERE / "data.csv")
NEW = {"x": [0.2, 0.9], "z": [0.7, 0.4], "g": ["c", "b"], "o": [0.1, 0.8]}
SHOWN = [0, 16, 47]
CASES = json.loads((HERE / "answers.json").read_bytes())
CASES += [
    case | {"lm": True}
    for case in CASES
    if (case["family"], case["link"]) == ("gaussian", "identity")
]


def name(case):
    kind = "lm" if "lm" in case else f"{case['family']}-{case['link']}"
    terms = case["formula"].partition("~")[2].replace(" ", "")
    return f"{kind}-{terms}{'-weighted' * case['weighted']}"


@pytest.mark.parametrize("r", CASES, ids=name)
def test_agrees_with_r(r):
    def same(got, wanted, what):
        wanted = np.array(wanted, float)
        assert_allclose(
            np.asarray(got, float),
            wanted,
            rtol=1e-6,
            atol=1e-9 * (what in ("partial", "profile limits")),
            err_msg=what,
        )

    weights = "w" if r["weighted"] else None
    if "lm" in r:
        fit = lk.lm(r["formula"], DATA, weights=weights)
    else:
        fit = lk.glm(r["formula"], DATA, r["family"], link=r["link"], weights=weights)
    for fact in ("params", "se", "dispersion", "deviance", "null_deviance", "loglik"):
        same(getattr(fit, fact), r[fact], fact)
    same(getattr(fit, "theta", np.nan), r["theta"], "theta")
    same(lk.coef_table(fit)["pvalue"], r["pvalue"], "pvalue")
    same(lk.anova(fit).iloc[:, :4], r["anova"], "anova")
    same(lk.anova(fit, test="score")["statistic"], r["rao"], "score tests")
    same(lk.drop1(fit).iloc[:, :4], r["drop1"], "drop1")
    same(lk.confint(fit).iloc[[1, -1]].T, r["profile"], "profile limits")
    same(lk.predict(fit, NEW, scale="link").iloc[:, :2], r["link_prediction"], "link prediction")
    same(lk.predict(fit, NEW).iloc[:, :2], r["prediction"], "prediction")
    for kind, wanted in r["residuals"].items():
        same(lk.residuals(fit, kind).iloc[SHOWN], wanted, kind)
    influence = np.array(r["influence"])
    influence[:, 4:] *= -1 if r["link"].startswith("inverse") else 1  # see the next test
    assert_allclose(lk.influence(fit).iloc[SHOWN], influence, rtol=1e-6, atol=1e-9)
    same(
        np.transpose([lk.robust(fit, kind).se for kind in ("HC0", "HC3")]),
        r["sandwich"],
        "sandwich",
    )


def test_dfbetas_has_the_sign_of_the_real_change_under_a_decreasing_link():
    """R's dfbetas ignores that the inverse link turns the residual round."""
    fit, without = (lk.glm("amount ~ x + z", rows, "gamma") for rows in (DATA, DATA[1:]))
    change = (fit.params - without.params) / fit.se
    assert_allclose(lk.influence(fit).iloc[0, 4:], change, rtol=0.15)
