import io
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest

from ncs_core.errors import InputError
from ncs_core.learning import Settings
from ncs_core.report import html_report
from ncs_core.room.ballots import ballot_xlsx, dealt, progress, typed_names
from ncs_core.room.votes import Voting
from ncs_core.server.desk import Desk, Objection
from ncs_core.server.hosting import Hosting
from ncs_core.server.intake import take_files
from ncs_core.server.jobs import Jobs
from ncs_core.server.visitors import MEMBER, identify
from ncs_core.store.keys import Denied
from ncs_core.study import Study
from ncs_core.study.panel_actions import vote_again
from tests.panel.simulated import PANEL
from tests.votes import cast_on, reveal

OPEN = "P26-30"


@pytest.fixture
def links(store):
    """In study 1, whose table has Member A already."""
    study = Study("Panel", PANEL, Settings(completion="min"))
    store.create("host", study.with_result(study.solve()))
    store.panels.invite("host", 1, ["member a", "Bo"])
    return store.panels.links("host", 1)


def voting(store):
    return store.load("host", 1).study.voting(store.rooms.ballots("host", 1))


def test_hidden_votes_and_comments_reach_no_rule_report_or_other_ballot(store, links):
    before = store.load("host", 1)
    store.panels.rate(links["Bo"], OPEN, "fund with priority")
    store.panels.comment(links["Bo"], OPEN, "A secret view")
    assert store.load("host", 1) == before
    dossier = store.dossier("host", 1)
    assert "secret" not in html_report(dossier, time_limit=0.5)[-200_000:] and "priority" not in repr(dossier.record)
    assert not store.panels.ballot(links["Member A"]).voting.ballots.cast
    assert "priority" not in [
        cell
        for row in openpyxl.load_workbook(io.BytesIO(ballot_xlsx(voting(store), "Bo"))).active.values
        for cell in row
    ]
    table = reveal(store, "host", 1).study.table
    assert table.rating_label(table.row(OPEN)) == "fund with priority"
    assert voting(store).comments[OPEN][0].comment == "A secret view"
    with pytest.raises(InputError, match="too late"):
        store.panels.rate(links["Bo"], OPEN, "reject")


def test_a_later_vote_is_hidden_in_its_turn_and_who_stood_aside_stays_out(store, links):
    store.panels.stand_aside(links["Member A"], OPEN)
    reveal(store, "host", 1)
    store.panels.rate(links["Bo"], OPEN, "fund")
    assert (voting(store).labels(OPEN), voting(store).aside(OPEN)) == ({}, ["Member A"])
    reveal(store, "host", 1)
    store.apply("host", 1, lambda study: vote_again(study, OPEN))
    store.panels.rate(links["Bo"], OPEN, "reject")
    with pytest.raises(InputError, match="too late"):
        store.panels.rate(links["Member A"], OPEN, "fund")
    assert cast_on(store, "host", 1, OPEN) == {"Bo": "reject"}


def test_a_link_opens_its_own_projects_and_seat_until_it_is_replaced(store, links):
    store.panels.assign("host", 1, {"Bo": [OPEN]})
    with pytest.raises(InputError, match="no longer on your ballot"):
        store.panels.rate(links["Bo"], "P26-31", "fund")
    store.rooms.invite("host", 1)
    store.rooms.discuss("host", 1, OPEN)
    visitor = identify(store, {MEMBER: links["Bo"]}, Hosting(shared=True))
    store.rooms.vote(visitor.invitation, visitor.voter, OPEN, "fund")
    assert (visitor.owner, store.panels.ballot(links["Bo"]).voting.entered("Bo", OPEN).label) == (None, "fund")
    store.rooms.join(visitor.invitation, "a stranger", "bo")
    assert store.rooms.seat(visitor.invitation, "a stranger").vote is None
    store.panels.invite("host", 1, ["Bo"], renew=True)
    assert identify(store, {MEMBER: links["Bo"]}, Hosting(shared=True)).invitation is None
    with pytest.raises(Denied):
        store.panels.ballot(links["Bo"])
    assert progress(voting(store), ["Bo"]).set_index("Member").loc["Bo"].tolist() == [1, 1, 0]


def test_fifteen_members_who_rate_at_once_through_reveals_lose_nothing(store, links):
    store.panels.invite("host", 1, names := [f"M{number}" for number in range(15)])
    own, projects = store.panels.links("host", 1), PANEL.names[30:40]

    def rate(number):
        for project in projects:
            store.panels.rate(own[names[number]], project, PANEL.categories[number % 4])
        if number % 5 == 0:
            reveal(store, "host", 1)

    with ThreadPoolExecutor(15) as pool:
        list(pool.map(rate, range(15)))
    reveal(store, "host", 1)
    assert all(
        voting(store).labels(each) == {n: PANEL.categories[i % 4] for i, n in enumerate(names)} for each in projects
    )


def test_dealing_is_even_keeps_what_is_rated_and_replaces_who_stood_aside():
    table = PANEL.take(range(25, 60)).with_votes({"Member A": {OPEN: -2, "P26-31": 1}})
    own = dealt(Voting(table), table.members, 3)
    counts = Counter(project for projects in own.values() for project in projects)
    assert (counts.pop(OPEN), set(counts.values()), len(counts)) == (4, {3}, 34)
    assert "P26-31" in own["Member A"] and {len(each) for each in own.values()} <= {15, 16}


def test_an_excel_ballot_comes_back_hidden_and_a_bad_one_holds_no_other_up(store, links):
    def filled(member, rating):
        book = openpyxl.load_workbook(io.BytesIO(ballot_xlsx(voting(store), member)))
        page = book.active
        page["B32"], page["C32"], page["B33"], page["B3"], page["D32"] = (
            rating,
            "=1+1 is text",
            "Stands aside",
            "fund",
            "oops",
        )
        page["C32"].data_type = "s"
        book.save(file := io.BytesIO())
        return file.getvalue()

    desk, notes = Desk(store, Jobs(), Jobs(), "host"), []
    files = {"bo.xlsx": filled("Bo", "maybe"), "a.xlsx": filled("Member A", " Fund ")}
    with pytest.raises(InputError, match=r"bo.xlsx: Row 32, Rating: Bo: 'maybe'"):
        take_files(desk, 1, files, notes)
    assert "Their revealed votes stay on: P26-01" in notes[0] and store.load("host", 1).study.table == PANEL
    assert [(v.project, v.label, v.aside, v.comment) for v in voting(store).hidden] == [
        (OPEN, "fund", False, "=1+1 is text"),
        ("P26-31", "", True, ""),
    ]


def test_an_excel_ballot_asks_before_it_replaces_a_vote_and_outlasts_a_rename(store, links):
    store.panels.rate(links["Bo"], OPEN, "fund")
    desk, notes = Desk(store, Jobs(), Jobs(), "host"), []
    ballot = f"Proposal,Rating: Bo\n{OPEN},reject\nP26-31,fund\nOld name,fund\n".encode()
    with pytest.raises(Objection) as asked:
        take_files(desk, 1, {"bo.csv": ballot}, notes)
    assert [cast_on(store, "host", 1, each) for each in (OPEN, "P26-31")] == [{"Bo": "fund"}] * 2
    assert "no such project: Old name" in notes[0]
    (reason,) = asked.value.reasons
    assert reason.startswith(f"The Excel ballot of Bo would replace what they entered on {OPEN}. The rest of it is in")
    asked.value.go_ahead()
    assert cast_on(store, "host", 1, OPEN) == {"Bo": "reject"}
    assert "over what they had entered" in store.dossier("host", 1).record[-1].line


@pytest.mark.parametrize(
    "text",
    ["Ann Li\n\n Bo \n", "Ann Li, Bo, bo", '"Ann Li" <ann@example.org>; Bo <bo@example.org>', "Ann Li\tChair\nBo\t"],
)
def test_names_as_people_paste_them(text):
    assert typed_names(text) == ["Ann Li", "Bo"]
