"""The HTML report."""

import re
from dataclasses import replace

import ncs_core as ncs
from ncs_core.report import html_report
from ncs_core.study import Study

MARKUP = "</script><img src=x onerror=alert(1)>"


def study():
    table = ncs.example("committee-conflicts")
    table = replace(
        table,
        names=(MARKUP, *table.names[1:]),
        criteria=(*table.criteria[:-1], replace(table.criteria[-1], name=MARKUP)),
    )
    return Study(MARKUP, table, limits=(ncs.Limit(at_most=3),)).with_result(ncs.learn(table))


def test_it_has_every_part_and_keeps_text_as_text():
    report = html_report(study())
    assert "<img src=x" not in report
    assert not re.search(r"<(script|link)[^>]* (src|href)=", report)
    for part in (
        "2 must change",
        "School kitchens: the committee gave ★, and the rule gives ★★★.",
        "The best selection has 3 projects: 3 rated ★★★.",
        "Rules that fit give",
        "On new projects it should be right about",
        "with their plausible ranges",
        "<th>Overruling ratings</th><td>Allowed</td>",
    ):
        assert part in report
    body = report.partition("<body>")[2]
    assert body.index('class="ncs-card"') < body.index("How sure?") < body.index("<h2>")
    assert not re.search(r">(None|False|True)<", body)


def test_what_is_not_proven_in_time_is_marked():
    budget = ncs.Budget()
    budget.stop()
    report = html_report(study(), time_limit=budget)
    assert "<td>Undecided</td>" in report
    assert "depending on the rule" not in report
