from dataclasses import replace

import pytest

from ncs_core.budget import Budget
from ncs_core.errors import InputError
from ncs_core.learning import Settings
from ncs_core.room.division import agreement_table, own_rule
from ncs_core.room.votes import Ballots
from ncs_core.store.keys import Denied
from ncs_core.study.actions import Edit, remove_projects
from ncs_core.study.file import study_from_json
from ncs_core.tables import set_categories


@pytest.fixture
def rooms(store):
    return store.rooms


@pytest.fixture
def link(store, rooms, intro):
    """Ann and Bo have voted on p1, in study 1."""
    store.create("host", intro)
    rooms.invite("host", 1)
    rooms.discuss("host", 1, "p1")
    link = rooms.room("host", 1).invitation
    for name, label in (("Ann", "★"), ("Bo", "★★★")):
        rooms.join(link, name.lower(), name)
        rooms.vote(link, name.lower(), "p1", label)
    return link


def test_votes_stay_hidden_until_revealed(rooms, link, intro):
    rooms.vote(link, "ann", "p1", "★★")
    seat, votes = rooms.seat(link, "ann"), rooms.room("host", 1).votes
    assert (seat.vote, seat.spread) == ("★★", None)
    assert agreement_table(intro.table, votes).empty
    assert not votes.table_of("Ann", intro.table).rated.any()
    rooms.reveal("host", 1, "p1")
    assert rooms.seat(link, "ann").spread.voters == {"★": (), "★★": ("Ann",), "★★★": ("Bo",)}


def test_a_late_vote_is_refused(rooms, link):
    rooms.reveal("host", 1, "p1")
    with pytest.raises(InputError, match="too late"):
        rooms.vote(link, "ann", "p1", "★★")
    rooms.hide("host", 1, "p1")
    rooms.vote(link, "ann", "p1", "★★")
    rooms.discuss("host", 1, "p2")
    with pytest.raises(InputError, match="too late"):
        rooms.vote(link, "ann", "p1", "★★★")
    assert rooms.room("host", 1).votes.cast["Ann"] == {"p1": "★★"}


def test_bad_names_and_votes_are_refused(rooms, link):
    for name, message in ((" ", "Give a name"), ("x" * 41, "Give a name"), (" ANN ", "already called")):
        with pytest.raises(InputError, match=message):
            rooms.join(link, "new", name)
    with pytest.raises(Denied):
        rooms.vote(link, "new", "p1", "★")
    with pytest.raises(InputError, match="no category"):
        rooms.vote(link, "ann", "p1", "★★★★")


def test_a_replaced_link_stops_working_and_the_votes_stay(rooms, link):
    rooms.invite("host", 1)
    for call, *arguments in ((rooms.seat,), (rooms.join, "Al"), (rooms.vote, "p1", "★★")):
        with pytest.raises(Denied):
            call(link, "ann", *arguments)
    assert rooms.seat(rooms.room("host", 1).invitation, "ann").vote == "★"


def test_a_dismissed_participant_takes_their_votes_along(rooms, link):
    rooms.dismiss("host", 1, "Bo")
    assert rooms.room("host", 1).votes.cast == {"Ann": {"p1": "★"}}


def test_votes_follow_renames_and_their_undoing(store, rooms, link, intro):
    table = replace(set_categories(intro.table, ["no", "maybe", "yes"]), names=("Tram", *intro.table.names[1:]))
    saved = store.apply("host", 1, lambda study: Edit(study.with_table(table), ""))
    assert (rooms.seat(link, "bo").project, rooms.seat(link, "bo").vote) == ("Tram", "yes")
    store.travel("host", 1, saved.revision, -1)
    assert rooms.room("host", 1).votes.cast["Bo"] == {"p1": "★★★"}


def test_a_removed_project_leaves_the_ballot(store, rooms, link, intro):
    store.apply("host", 1, lambda study: remove_projects(study, ["p1"]))
    assert rooms.seat(link, "ann").project is rooms.room("host", 1).project is None


def test_on_another_machine_a_participant_gets_their_votes_back_by_name(store, rooms, link):
    moved = store.create("other", *study_from_json(store.export("host", 1)))
    assert rooms.room("other", moved.id).invitation is None
    rooms.invite("other", moved.id)
    rooms.discuss("other", moved.id, "p1")
    link = rooms.room("other", moved.id).invitation
    rooms.join(link, "new phone", "bo")
    assert (rooms.seat(link, "new phone").name, rooms.seat(link, "new phone").vote) == ("Bo", "★★★")


def test_the_spread_of_votes(intro):
    stars = {"p1": [1, 2, 2, 3], "p2": [1, 1, 1, 3], "p3": [1, 2]}
    cast = {str(i): {p: "★" * each[i] for p, each in stars.items() if i < len(each)} for i in range(4)}
    votes = Ballots(cast, frozenset(stars))
    rows = agreement_table(intro.table, votes)[["Project", "Agreement", "Median"]].to_numpy().tolist()
    assert rows == [["p1", 0.5, "★★"], ["p3", 0.5, "★★ or worse"], ["p2", 0.75, "★"]]
    assert votes.spread("p2", intro.table).range == ("★", "★★★")


def their_rule(study, votes, name):
    return own_rule(replace(study.question, table=votes.table_of(name, study.table)), budget=Budget())


def test_one_low_vote_moves_one_project(committee):
    study = replace(committee, settings=Settings())
    votes = Ballots({"Ann": {"Night buses": "★"}}, frozenset({"Night buses"}))
    assert their_rule(study.with_result(study.afresh().solve()), votes, "Ann").moved == ["Night buses"]


def test_a_participants_rule_differs_only_where_their_votes_do(intro):
    votes = Ballots({"Ann": {"p1": "★★"}, "Bo": {"p1": "★★★"}}, frozenset({"p1"}))
    ann, bo = (their_rule(intro, votes, name) for name in votes.cast)
    assert (ann.result.model, ann.moved) == (intro.model, [])
    assert "p1" in bo.moved
    assert bo.result.model.assign(intro.table)["p1"] == "★★★"
