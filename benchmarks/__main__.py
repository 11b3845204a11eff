"""Run benchmarks, print their tables, and put each in its place in docs/benchmarks.md."""

import argparse
from pathlib import Path

from benchmarks import accuracy, browser, classroom, features, limits, panel, public, speed, study

PAGES = sorted((Path(__file__).resolve().parents[1] / "docs").glob("*.md"))
BENCHMARKS = {
    "exact": speed.exact,
    "default": speed.default,
    "noisy": speed.noisy,
    "planted": accuracy.planted,
    "live": accuracy.live,
    "steady": accuracy.steady,
    "ranges": accuracy.ranges,
    "short": public.short,
    "vetoes": public.vetoes,
    "honest": public.honest,
    "whole": public.whole,
    "halves": public.halves,
    "questions": accuracy.questions,
    "calibration": accuracy.calibration,
    "features": features.questions,
    "rows": features.rows,
    "browser": browser.actions,
    "room": browser.room,
    "members": panel.members,
    "years": panel.years,
    "round": panel.times,
    "class": classroom.lecture,
    "limits": limits.refusals,
    "study": study.recorded,
    "growth": study.growth,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"Any of: {', '.join(BENCHMARKS)}. Default: all.")
    parser.add_argument("--write", action="store_true", help="Update the tables in the docs.")
    arguments = parser.parse_args()
    for name in arguments.names or BENCHMARKS:
        lines = []
        for number, row in enumerate(BENCHMARKS[name]()):
            lines.append(f"| {' | '.join(map(str, row))} |" + ("\n" + "|---" * len(row) + "|") * (number == 0))
            print(lines[-1], flush=True)
        print()
        for page in PAGES if arguments.write and lines else ():
            before, mark, rest = page.read_text(encoding="utf-8").partition(f"<!-- {name} -->\n")
            if mark:
                after = rest[rest.index("<!-- end -->") :]
                page.write_text(before + mark + "\n".join(lines) + "\n" + after, encoding="utf-8")


if __name__ == "__main__":
    main()
