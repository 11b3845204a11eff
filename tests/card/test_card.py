"""The card says all of the rule: someone who reads only its HTML sorts as the model does."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

import ncs_core as ncs
from ncs_core.card.html import card_html
from ncs_core.examples import intro_model
from ncs_core.model.edits import with_threshold, with_votes
from ncs_core.problem import ALWAYS, NEVER
from ncs_core.study.changes import points_change
from ncs_core.tables.typed_input import parse_span, span_text
from ncs_core.upsets import Roots, Votes
from tests.figures.samples import HOSTILE, awkward, random_rule


def text(element):
    return " ".join("".join(element.itertext()).split())


def meets(criterion, words, score):
    if words in ("–", "never", "any score"):
        return words == "any score"
    span = parse_span(criterion, words)
    return span.low <= score <= span.high


def vetoed(criterion, words, score):
    return bool(words) and score < criterion.score(words.split()[-1])


def rows_of(table):
    """Each row's name and cells, with a cell that spans rows in each of them."""
    above = {}
    for number, row in enumerate(table.findall("tbody/tr")):
        cells = row.findall("td")
        for at, (cell, end) in sorted(above.items()):
            if number < end:
                cells.insert(at, cell)
        above |= {at: (each, number + int(each.get("rowspan", 1))) for at, each in enumerate(cells) if each in row}
        yield text(row.find("th")), cells


def enough_of(group, met):
    count = re.search(r"(\d+) of \d+$", text(group))
    return sum(met) >= (int(count[1]) if count else len(met))


def read_off(model, scores):
    """One project's category, by the card's cells and its last row."""
    table = ElementTree.fromstring(card_html(model, sentences=False)).find(".//table")
    by_name = {each.name: (each, score) for each, score in zip(model.criteria, scores, strict=True)}
    best = 0
    for level, needed in enumerate(map(text, table.findall("tfoot/tr/td"))):
        met, keys, groups, barred = {}, {}, {}, False
        for name, cells in rows_of(table):
            places = [at for at, cell in enumerate(cells) if "threshold" in cell.get("class", "")]
            place = places[level]
            key = cells[: places[0]] or cells[place + 1 : [*places, None][level + 1]]
            keys[name] = key[-1]
            if "group" in key[0].get("class", ""):
                groups.setdefault(key[0], []).append(name)
            if name.endswith(" together"):
                met[name] = all(met[each] for each in name.removesuffix(" together").split(" and "))
                continue
            criterion, score = by_name[name]
            met[name] = meets(criterion, cells[place].text.strip(), score)
            barred |= vetoed(criterion, cells[place].findtext("small"), score)
        if needed in ("nothing", "out of reach"):
            passes = needed == "nothing"
        elif needed == "each group":
            passes = True
        elif "point" in needed:
            passes = sum(int(text(keys[name]).replace("–", "0")) for name in met if met[name]) >= int(needed.split()[0])
        else:
            columns = list(zip(*(map(text, keys[name]) for name in met), strict=True))
            hits = [[ok for ok, dot in zip(met.values(), dots, strict=True) if dot] for dots in columns]
            passes = all(map(any, hits)) if "each column" in needed else any(map(all, hits))
            if count := re.match(r"any (\d+)", needed):
                dotted = [name for name in met if "●" in text(keys[name])]
                assert passes == (sum(met[name] for name in dotted) >= int(count[1]))
        if "each group" in needed:
            passes &= all(enough_of(group, [met[name] for name in names]) for group, names in groups.items())
        best = level + 1 if passes and not barred else best
    return best


@pytest.mark.parametrize("seed", range(90))
def test_a_reader_of_the_card_sorts_as_the_rule_does(seed):
    model, table = random_rule(seed)
    scores = np.nan_to_num(table.scores[:15])
    assert [read_off(model, row) for row in scores] == model.sort(scores).tolist()


def test_categories_share_their_dots_where_each_would_have_many():
    table = ncs.example("panel")
    profiles = [tuple(each.span(level) for each in table.criteria[:7]) for level in (2, 3, 4)]
    profiles = ((ALWAYS, *profiles[0][1:], NEVER), (*profiles[1], NEVER), (*profiles[2][:6], NEVER, NEVER))
    roots = Roots.of(8, [0b111 << i for i in range(6)] + [0b1010100, 0b101001, 0b1001010, 0b100110])
    model = ncs.Model(table.criteria, table.categories, profiles, (roots,) * 3)
    assert card_html(model).count("one of 9 ways") == 3  # the tenth needs a threshold that nobody meets
    assert [read_off(model, row) for row in table.scores] == model.sort(table.scores).tolist()


def test_many_coalitions_are_shown_as_the_groups_that_each_need_a_member():
    groups = [(0, 1, 2), (3, 4, 5), (6, 7)]
    roots = [1 << a | 1 << b | 1 << c for a in groups[0] for b in groups[1] for c in groups[2]]
    criteria = ncs.example("panel").criteria
    profile = tuple(each.span(3) for each in criteria)
    model = ncs.Model(criteria, ("no", "yes"), (profile,), (Roots.of(8, roots),))
    scores = ncs.example("panel").scores
    assert re.findall(r"\d of \d", card_html(model, sentences=False)) == ["1 of 3", "1 of 3", "1 of 2"]
    assert [read_off(model, row) for row in scores] == model.sort(scores).tolist()


def test_names_stay_text_and_idle_criteria_of_a_long_rule_are_folded():
    model, _ = awkward(20, 3, 0, words=True)
    for html in (model._repr_html_(), card_html(model, typed=span_text)):
        assert HOSTILE not in html
        assert html.count('<th scope="row" title') == 19
        assert "1 criterion plays no part" in html


def test_only_what_differs_is_marked():
    before = intro_model()
    after = with_threshold(before, 1, 3, before.criteria[3].span(8.5))
    card = ElementTree.fromstring(card_html(after, before=before))
    assert [text(each) for each in card.iter() if "changed" in each.get("class", "")] == ["≥ 8.5"]


def test_points_needed_are_typed_as_the_card_shows_them():
    model = with_threshold(with_votes(intro_model(), [2, 1, 1, 3], [4, 5]), 0, 0, ALWAYS)
    table = ncs.example("intro")
    assert "2 points" in card_html(model)
    changed = points_change(model, category="★★", to=4).made(table, model)
    assert changed.effective_upset(0).needed == 4
    assert changed.upsets[1] == Votes(4, (2, 1, 1, 3), 6)
    with pytest.raises(ncs.InputError):
        points_change(intro_model(), criterion="a", to=1)


def test_categories_in_words_are_quoted_in_sentences():
    model = replace(
        with_votes(intro_model(), [2, 1, 1, 3], [4, 5]), categories=("reject", "fund", "fund with priority")
    )
    assert "A project gets “fund with priority” if it earns 5 points or more:" in model.describe()
