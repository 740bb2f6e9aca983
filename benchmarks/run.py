"""Time likeli beside its peers, on the same data, and check that the answers agree.

    uv run --group peers python benchmarks/run.py [--scale S] [WORD ...]
    uv run python benchmarks/run.py --survey [WORD ...]

Words choose the jobs whose names contain them, and --scale multiplies their rows. A peer that is
not installed, R included, is left out. --survey times every other public function instead.
"""

import argparse
import os
import platform
import sys

import numpy as np
import other_jobs  # noqa: F401 (adds to JOBS)
from in_browser import browser_ratios
from jobs import JOBS
from measure import Result, measure
from sliders import slider_ratios
from survey import survey


def line(who: str, result: Result, rest: str = "") -> None:
    print(
        f"  {who:<32}{1000 * result.seconds:10.1f} ms{result.megabytes:8.0f} MB  {rest}", flush=True
    )


def run_job(name: str, scale: float) -> bool:
    """Print one job's figures, and say whether every peer agreed."""
    job = JOBS[name](np.random.default_rng(), scale)
    print(f"{name}: {job.about} (target {job.target:.2g}x)")
    line("likeli", ours := measure(job.likeli))
    ratios, agreed = [], True
    for peer, call in job.peers.items():
        try:
            theirs = call() if getattr(call, "times_itself", False) else measure(call)
        except (ImportError, FileNotFoundError):
            print(f"  {peer:<32}not installed")
            continue
        answer = ours.answer[: len(theirs.answer)]
        gap = np.max(np.abs(theirs.answer - answer)) / np.max(np.abs(answer))
        agreed &= bool(gap <= job.tolerance)
        ratios.append(theirs.seconds / ours.seconds)
        line(
            peer,
            theirs,
            f"{ratios[-1]:5.1f}x  {'agrees' if gap <= job.tolerance else 'DIFFERS'} to {gap:.0e}",
        )
    if ratios:
        verdict = "met" if min(ratios) >= job.target else "MISSED"
        print(f"  {min(ratios):.1f}x the fastest peer: {verdict}")
    return agreed


def main() -> None:
    parser = argparse.ArgumentParser(description="Time likeli beside its peers.")
    parser.add_argument("words", nargs="*")
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--survey", action="store_true")
    options = parser.parse_args()
    versions = f"Python {platform.python_version()}, NumPy {np.__version__}"
    print(f"{platform.machine()}, {os.cpu_count()} cores, {versions}")

    def chosen(name: str) -> bool:
        return not options.words or any(word in name for word in options.words)

    if options.survey:
        survey(chosen)
        return
    agreed = [run_job(name, options.scale) for name in JOBS if chosen(name)]
    if chosen("sliders"):
        slider_ratios()
    if chosen("browser"):
        browser_ratios()
    sys.exit(not all(agreed))


if __name__ == "__main__":
    main()
