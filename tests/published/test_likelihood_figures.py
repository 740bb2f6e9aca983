import numpy as np
from published_figures import assert_published

import likeli as lk


def test_engine():
    fit, null = lk.mle("exponential", lk.load("engine_failures")["hours"]), {"rate": 0.01}
    lower, upper = lk.confint(fit, 0.9, "wald").loc["rate"]
    ratio = lk.lr_test(fit, null)
    got = {"mle": fit.params["rate"], "se": fit.se["rate"], "wald_z": lk.wald_test(fit, null).z}
    got |= {"wald90.lower": lower, "wald90.upper": upper}
    got |= {"survival_ci.lower": np.exp(-50 * upper), "survival_ci.upper": np.exp(-50 * lower)}
    assert_published("engine", got | {"lrt.statistic": ratio.statistic, "lrt.p": ratio.pvalue})


def test_gamma():
    fit = lk.mle("gamma", lk.load("gamma_sample")["y"], fixed={"rate": 1})
    assert_published("gamma", {"mle.shape": fit.params["shape"], "mle.loglik": fit.loglik})


def test_f():
    fit = lk.mle("f", lk.load("sim_f")["y"])

    def variance(p):
        return 2 * p.df2**2 * (p.df1 + p.df2 - 2) / (p.df1 * (p.df2 - 2) ** 2 * (p.df2 - 4))

    got = {"mle.s": fit.params["df1"], "mle.t": fit.params["df2"], "mle.loglik": fit.loglik}
    got["mean"] = lk.estimate(fit, lambda p: p.df2 / (p.df2 - 2)).estimate
    got["variance"] = lk.estimate(fit, variance, method="delta").estimate
    for name, at in {"ss": (0, 0), "st": (0, 1), "tt": (1, 1)}.items():
        got |= {f"hessian.{name}": -lk.information(fit).iloc[at], f"vcov.{name}": fit.vcov.iloc[at]}
    got["wald.lower"], got["wald.upper"] = lk.confint(fit, 0.9, "wald").loc["df1"]
    for side in ("two-sided", "less", "greater"):
        test = lk.wald_test(fit, {"df1": 4}, alternative=side)
        got[f"wald.p_{side.replace('-', '_')}"] = test.pvalue
    assert_published("f", got, rel=1e-5)  # R's figures rest on a numerical Hessian


def test_gauss():
    fit, got = lk.mle("normal", lk.load("sim_gaussian")["y"]), {}
    for name in ("mu", "sigma"):
        got[f"mle.{name}"] = fit.params[name]
        got[f"wald_{name}.lower"], got[f"wald_{name}.upper"] = lk.confint(fit, method="wald").loc[
            name
        ]
        for number, y in lk.load("sim_gaussian_replicates").groupby("replicate")["y"]:
            got[f"{name}.replicate_{number}"] = lk.mle("normal", y).params[name]
    test = lk.wald_test(fit, {"sigma": 3})
    got |= {"se_sigma": fit.se["sigma"], "wald_test.z": test.z, "wald_test.p": test.pvalue}
    assert_published("gauss", got)


def test_poisson():
    fit, null = lk.mle("poisson", [8] * 10 + [9] * 40), {"rate": 10}
    wald, ratio = lk.wald_test(fit, null), lk.lr_test(fit, null)
    score = lk.score_test(fit, null, information_at="estimate")
    got = {"wald.z": wald.z, "wald.p": wald.pvalue, "score.z": score.z, "score.p": score.pvalue}
    assert_published("poisson", got | {"lrt.statistic": ratio.statistic, "lrt.p": ratio.pvalue})


def test_cyclones():
    fit = lk.mle("poisson", lk.load("cyclones")["cyclones"])
    assert_published("cyclones", {"mle": fit.params["rate"]})
