"""Each stated limit from just above, under a cap on memory and time."""

import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import FIRST_SEED, Rows, duration, ncs, planted
from ncs_core.tables import write_table


def _csv(projects: int, criteria: int, categories: int = 2) -> str:
    header = ",".join(["Project", *(f"c{i}" for i in range(criteria)), "Rating"])
    rows = (f"p{row},{f'{row % categories},' * criteria}{'*' * (1 + row % categories)}" for row in range(projects))
    return "\n".join([header, *rows])


def refusals() -> Rows:
    yield "Input", "Exit code", "Time", "Peak memory"
    with TemporaryDirectory() as name:
        folder = Path(name)
        texts = {
            "200,000 projects (the limit)": _csv(200_000, 3),
            "200,001 projects": _csv(200_001, 3),
            "60 criteria (the limit)": _csv(50, 60),
            "61 criteria": _csv(50, 61),
            "20 categories (the limit)": _csv(50, 3, 20),
            "21 categories": _csv(50, 3, 21),
            "A CSV file of 301 MB": _csv(2, 3).ljust(301 << 20, "\n"),
        }
        cases: dict[str, list[object]] = {}
        for number, (label, text) in enumerate(texts.items()):
            (path := folder / f"{number}.csv").write_text(text, encoding="utf-8")
            cases[label] = [path]
        write_table(planted(3, 5, FIRST_SEED), packed := folder / "packed.xlsx")
        with zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("xl/worksheets/sheet2.xml", b" " * (51 << 20))
        cases["An xlsx file that unpacks to 51 MB"] = [packed]
        for method, criteria, ratings in (("coalitions", 17, 128), ("separation", 9, 1600)):
            write_table(planted(criteria, ratings, FIRST_SEED), path := folder / f"{method}.csv")
            cases[f"The {method} formula of {criteria}×3×{ratings:,}"] = [path, "--method", method]
        for label, arguments in cases.items():
            ended = ncs("learn", *arguments, "--completion", "min")
            yield label, ended.code, duration(ended.seconds), f"{ended.megabytes:.0f} MB"
