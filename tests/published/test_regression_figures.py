import re

import numpy as np
import pytest
from published_figures import assert_published
from scipy import stats

import likeli as lk


def coefficients(fit, prefix="coef", columns=("estimate", "se", "z", "p")):
    table = lk.coef_table(fit).rename(columns={"statistic": "z", "pvalue": "p"})
    return {
        f"{prefix}.{re.sub(r'[][]|T[.]', '', name).lower().replace('-', '_')}_{column}": row[column]
        for name, row in table.iterrows()
        for column in columns
    }


def small_counts_fit_test(fit):
    with pytest.warns(lk.LikeliWarning, match="bootstrap"):
        return lk.goodness_of_fit(fit)


def test_collinear():
    both, one, none = (lk.lm(f"y ~ {x}", lk.load("sim_collinear")) for x in ("x1 + x2", "x2", "1"))
    got = {
        k: x
        for k, x in coefficients(both, columns=("estimate", "se", "p")).items()
        if "intercept" not in k
    }
    got |= {
        "drop_x1": lk.anova(one, both)["pvalue"].item(),
        "drop_x2": lk.lr_test(one, none).pvalue,
    }
    assert_published("collinear", got | {"se_x2_alone": one.se["x2"]})


def test_ships():
    formula, got = "incidents ~ type + construction + operation", {}
    for name, extra in {"without_offset": "", "with_offset": " + offset(log(months))"}.items():
        fit = lk.glm(formula + extra, lk.load("ships"), "poisson")
        test = small_counts_fit_test(fit)
        got |= {f"bic.{name}": fit.bic, f"gof.deviance_{name}": test.statistic, "gof.df": test.df}
    assert_published("ships", got | coefficients(fit) | {"n": fit.nobs})


def test_dose():
    got = {}
    for link in ("probit", "logit"):
        fit = lk.glm(
            "cbind(successes, n - successes) ~ dose",
            lk.load("dose_response"),
            "binomial",
            link=link,
        )
        got |= coefficients(fit, link) | {f"aic.{link}": fit.aic, f"bic.{link}": fit.bic}
    test = small_counts_fit_test(fit)
    got |= {"gof.deviance": test.statistic, "gof.df": test.df}
    assert_published("dose", got | {"log_odds_step": fit.params["dose"] / 100}, rel=1e-5)


def test_titanic():
    formula = "survived ~ pclass + sex + age + sib_sp + {} + embarked"
    fit, logged = (
        lk.glm(formula.format(x), lk.load("titanic"), "binomial") for x in ("fare", "log(fare)")
    )
    test = lk.hosmer_lemeshow(logged, [0, 0.07, 0.11, 0.15, *np.arange(2, 11) / 10])
    got = coefficients(fit) | {"n": fit.nobs, "hl.statistic": test.statistic, "hl.p": test.pvalue}
    for k, group in test.table.iterrows():
        got[f"hl_survivors.group_{k + 1}"] = group["expected"]
        got[f"hl_deaths.group_{k + 1}"] = group["trials"] - group["expected"]
    assert_published("titanic", got)


def test_trees():
    fit = lk.glm("volume ~ log(girth) + log(height)", lk.load("trees"), "gamma", link="log")
    phi, influence = lk.dispersion(fit, "deviance"), lk.influence(fit)
    got = {"deviance.null": fit.null_deviance, "df.null": fit.nobs - 1}
    got |= {"phi.pearson": fit.dispersion, "phi.mean_deviance": phi}
    steps = [("girth", "girth"), ("height", "girth_and_height")]
    for (term, model), (_, row) in zip(steps, lk.anova(fit).iterrows(), strict=True):
        got |= {f"deviance.{model}": row["resid_deviance"], f"df.{model}": row["df_resid"]}
        got |= {
            f"deviance_drop.{term}": row["deviance"],
            f"f_mean_deviance.{term}": row["deviance"] / phi,
        }
        got |= {f"f_pearson.{term}": row["statistic"], f"p_pearson.{term}": row["pvalue"]}
        got[f"p_mean_deviance.{term}"] = stats.f.sf(row["deviance"] / phi, 1, fit.df_resid)
    for kind in ("deviance", "standardised", "studentised", "quantile"):
        got[f"max_residual.{kind.replace('dised', 'dised_deviance')}"] = (
            lk.residuals(fit, kind).abs().max()
        )
    names = [
        "hat",
        "cook",
        "dffits",
        "covratio",
        "dfbetas_intercept",
        "dfbetas_girth",
        "dfbetas_height",
    ]
    for k in range(6):
        got |= {
            f"influence.row_{k + 1}_{name}": x
            for name, x in zip(names, influence.iloc[k], strict=True)
        }
    cook = influence["cooks_distance"]
    got |= {"max_cook.row": cook.idxmax() + 1, "max_cook.value": cook.max()}
    assert_published("trees", got, rel=1e-4)  # R stopped short of full convergence


def test_heart():
    fit = lk.glm("cbind(heart_attack, no_heart_attack) ~ ck", lk.load("heart_attack"), "binomial")
    quantiles = lk.residuals(fit).quantile([0, 0.25, 0.5, 0.75, 1])
    got = {
        f"residuals.{k}": x
        for k, x in zip(["min", "q1", "median", "q3", "max"], quantiles, strict=True)
    }
    got |= {
        "fit.null_deviance": fit.null_deviance,
        "fit.null_df": fit.nobs - 1,
        "fit.deviance": fit.deviance,
    }
    got |= {
        f"profile_ci.{name.lower()}_{end}": x for (name, end), x in lk.confint(fit).stack().items()
    }
    test = lk.lr_test(fit, {"ck": 0})
    got |= {"lrt.statistic": test.statistic, "lrt.p": test.pvalue, "fit.residual_df": fit.df_resid}
    got |= {
        "explained": 1 - fit.deviance / fit.null_deviance,
        "gof_p": small_counts_fit_test(fit).pvalue,
    }
    got |= {
        "odds_ratio": lk.estimate(fit, lambda p: np.exp(p["ck"])).estimate,
        "ic.aic": fit.aic,
        "ic.bic": fit.bic,
    }
    assert_published("heart", got | coefficients(fit))
