"""How a call is timed, in Python and in R: the median of repeated runs, after one to warm up."""

import subprocess
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Result:
    answer: np.ndarray
    seconds: float
    megabytes: float  # the peak, above what was in use before the call


def median_seconds(call: Callable[[], Any], least: int = 3, budget: float = 1.5) -> float:
    times: list[float] = []
    while len(times) < least or (sum(times) < budget and len(times) < 200):
        begun = time.perf_counter()
        call()
        times.append(time.perf_counter() - begun)
    return float(np.median(times))


def peak_megabytes(call: Callable[[], Any]) -> float:
    """Counts what Python and NumPy allocate, but not a compiled library's own buffers."""
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def measure(call: Callable[[], Any]) -> Result:
    answer = np.ravel(call()).astype(float)
    return Result(answer, median_seconds(call), peak_megabytes(call))


R_SCRIPT = """
d <- as.data.frame(matrix(readBin("data", "double", {size}), ncol = {width}))
names(d) <- c({names})
for (name in c({factors})) d[[name]] <- factor(d[[name]])
job <- function() suppressMessages(suppressWarnings({{ {code} }}))
before <- sum(gc(reset = TRUE)[, 2])
first <- system.time(answer <- job())[["elapsed"]]
peak <- sum(gc()[, 6]) - before
seconds <- if (first > 5) first else median(replicate(3, system.time(job())[["elapsed"]]))
writeBin(c(seconds, peak, as.numeric(answer)), "result")
"""


@dataclass(frozen=True)
class InR:
    """R code that sees the frame as `d`. Starting R and reading the data are not timed."""

    code: str
    frame: pd.DataFrame
    times_itself = True

    def __call__(self) -> Result:
        factors = self.frame.select_dtypes("category").columns
        numbers = self.frame.assign(**{name: self.frame[name].cat.codes for name in factors})
        names, factors = (", ".join(map(repr, each)) for each in (numbers.columns, factors))
        script = R_SCRIPT.format(
            size=numbers.size, width=numbers.shape[1], names=names, factors=factors, code=self.code
        )
        with tempfile.TemporaryDirectory() as folder:
            numbers.to_numpy(float).T.tofile(Path(folder, "data"))
            Path(folder, "job.R").write_text(script)
            subprocess.run(["Rscript", "job.R"], cwd=folder, check=True)
            seconds, peak, *answer = np.fromfile(Path(folder, "result"))
        return Result(np.array(answer), seconds, peak)
