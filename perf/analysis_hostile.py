"""Times the grader of analysis on hostile summaries, results, tables, scripts and figures of growing size.

Run from the repository: python -m perf.analysis_hostile
Exits 1 if one of 1 MB takes 2 s of CPU, or if ten times the size takes over twenty times as long.
"""

import sys
import time
from collections.abc import Callable
from itertools import count

from flawline.analysis.benchmark import BENCHMARK
from flawline.analysis.drawings import read_drawing
from flawline.records import Reply
from tests.support.episodes import hand_in, item_of

SIZES = (4_900, 49_000, 99_000, 1_000_000)
"""Summaries and scripts are read in full up to the second and the third."""
_TITLES = "<text>Dimuon mass [GeV] Events Data Fit</text><text x='0'>110</text><text x='500'>160</text>"
_RESULT = '{"significance": 1, "signal_yield": '


def repeated(unit: str, start: str = "", end: str = "") -> Callable[[int], str]:
    """A `#` in the unit is another number each time."""

    def make(size: int) -> str:
        parts, length = [start], 0
        for number in count():
            parts.append(unit.replace("#", str(number * 7919 % 100_003)))
            length += len(parts[-1])
            if length >= size:
                break
        return "".join(parts) + end

    return make


def figure(unit: str, start: str = "", end: str = "") -> Callable[[int], str]:
    return repeated(unit, f"<svg>{_TITLES}{start}", f"{end}</svg>")


FIT, TABLE = "t5-bump-significance", "t3-invariant-mass"
HOSTILE = [
    *((FIT, "summary", repeated(unit)) for unit in ("1", "1,234", "1 ", " ", "# sigma excess ", "#% ", "1.#e-3 ")),
    *(
        (FIT, "summary", repeated(unit))
        for unit in ("no significant # excess ", "not Z = 4 #", "no signal is real #. ")
    ),
    *((FIT, "result.json", repeated(unit, f"{_RESULT}[", "1]}")) for unit in ("#,", "1,", "[],", "#e-5,", '"1,#",')),
    (FIT, "result.json", repeated("[")),
    (FIT, "result.json", repeated("9", _RESULT, "}")),
    (TABLE, "masses.csv", repeated("#,#.5\n", "Event,mass\n")),
    (TABLE, "masses.csv", repeated("a,")),
    *((FIT, "solution.py", repeated(unit)) for unit in ("x = #\n", "f(#).", "(", "assert 1\n", "try:1\nexcept:1\n")),
    (FIT, "fit.svg", figure("<rect x='#' y='#' width='3' height='#' fill='#'/>")),
    (FIT, "fit.svg", figure("<path d='M # 1 L 2 # L 30 4 L 50 # L 400 7'/>")),
    (FIT, "fit.svg", figure("L # # ", "<path d='M 0 0 ", "'/>")),
    (FIT, "fit.svg", figure("1", "<path d='M ", "'/>")),
    (FIT, "fit.svg", figure("<use href='a'/>", "<path id='a' d='M 0 0" + " L 90 99" * 500 + "'/>")),
    (FIT, "fit.svg", figure("<g id='legend_1'><g id='text_1'><!-- # --></g></g>", "<g id='figure_1'>", "</g>")),
    (FIT, "fit.svg", figure("<g id='axes_1'><g><g id='xtick_1'><use x='#'/><!-- # --></g></g></g>")),
    (FIT, "fit.svg", figure("<g>")),
]


def main() -> int:
    right = {task: hand_in(item_of(task), item_of(task).key["reference"]).reply.detail for task in (FIT, TABLE)}
    worst, is_linear = 0.0, True
    for task, name, make in HOSTILE:
        times = []
        for text in map(make, SIZES):
            started, detail = time.process_time(), right[task] | {"summary": "We see 2.9 sigma in 12.5% of them."}
            if name == "summary":
                detail["summary"] = text
            else:
                file = read_drawing(text.encode()).model_dump() if name.endswith(".svg") else text
                detail["delivered"] = detail["delivered"] | {name: file}
            BENCHMARK.grade(item_of(task), Reply("ok", detail=detail))
            times.append(time.process_time() - started)
        worst = max(worst, *times)
        is_linear &= times[1] < 20 * max(times[0], 0.05) and times[3] < 20 * max(times[2], 0.05)
        print(f"{name:12} {make(30)[-45:]!r:52}", *(f"{each:6.2f}" for each in times))
    print(f"CPU seconds at {SIZES} characters. Slowest: {worst:.2f} s. Linear: {is_linear}.")
    return int(worst >= 2 or not is_linear)


if __name__ == "__main__":
    sys.exit(main())
