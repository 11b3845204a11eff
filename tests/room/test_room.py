from dataclasses import replace

import pytest

from ncs_core.budget import Budget
from ncs_core.errors import InputError
from ncs_core.learning import Settings
from ncs_core.room.division import agreement_table, own_rule
from ncs_core.room.votes import Ballots, Vote, Voting, next_to_discuss
from ncs_core.server.hosting import Hosting
from ncs_core.server.visitors import MEMBER, identify
from ncs_core.store.keys import Denied
from ncs_core.study.actions import Edit, remove_projects
from ncs_core.study.dossier import Dossier
from ncs_core.study.file import study_from_json, study_to_json
from ncs_core.study.panel_actions import vote_again
from ncs_core.tables import set_categories
from tests.votes import cast_on, reveal


def again(store):
    store.apply("host", 1, lambda study: vote_again(study, "p1"))


def reopened(store, owner):
    return store.create(owner, study_from_json(study_to_json(store.dossier("host", 1)))).id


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


def test_votes_stay_hidden_until_revealed_and_undo_hides_them_again(store, rooms, link, intro):
    rooms.vote(link, "ann", "p1", "★★")
    seat = rooms.seat(link, "ann")
    assert (seat.vote.label, seat.spread, seat.study) == ("★★", None, intro)
    saved = reveal(store, "host", 1, "p1")
    assert rooms.seat(link, "ann").spread.voters == {"★": (), "★★": ("Ann",), "★★★": ("Bo",)}
    store.travel("host", 1, saved.revision, -1)
    assert (rooms.seat(link, "ann"), cast_on(store, "host", 1, "p1")) == (seat, {"Ann": "★★", "Bo": "★★★"})


def test_a_late_vote_is_refused(store, rooms, link):
    reveal(store, "host", 1, "p1")
    with pytest.raises(InputError, match="too late"):
        rooms.vote(link, "ann", "p1", "★★")
    again(store)
    rooms.vote(link, "ann", "p1", "★★")
    rooms.discuss("host", 1, "p2")
    with pytest.raises(InputError, match="too late"):
        rooms.vote(link, "ann", "p1", "★★★")
    assert cast_on(store, "host", 1, "p1")["Ann"] == "★★"


def test_bad_names_and_votes_are_refused(rooms, link):
    for name, message in ((" ", "Give a name"), ("x" * 41, "Give a name")):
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
    assert rooms.seat(rooms.room("host", 1).invitation, "ann").vote.label == "★"


def test_a_dismissed_participant_takes_their_votes_along(store, rooms, link):
    rooms.dismiss("host", 1, "Bo")
    assert cast_on(store, "host", 1, "p1") == {"Ann": "★"}


def test_votes_follow_renames_and_their_undoing(store, rooms, link, intro):
    table = replace(set_categories(intro.table, ["no", "maybe", "yes"]), names=("Tram", *intro.table.names[1:]))
    saved = store.apply("host", 1, lambda study: Edit(study.with_table(table), ""))
    assert (rooms.seat(link, "bo").project, rooms.seat(link, "bo").vote.label) == ("Tram", "yes")
    store.travel("host", 1, saved.revision, -1)
    assert cast_on(store, "host", 1, "p1")["Bo"] == "★★★"


def test_a_removed_project_leaves_the_ballot(store, rooms, link, intro):
    store.apply("host", 1, lambda study: remove_projects(study, ["p1"]))
    assert rooms.seat(link, "ann").project is rooms.room("host", 1).project is None


def test_each_round_starts_empty_and_is_kept(store, rooms, link, intro):
    again(store)  # hidden votes are no round yet
    for label in ("★★", "★★★"):
        reveal(store, "host", 1, "p1")
        again(store)
        assert cast_on(store, "host", 1, "p1") == {}
        rooms.vote(link, "ann", "p1", label)
    assert store.latest("host").study.earlier == {"p1": ({"Ann": "★", "Bo": "★★★"}, {"Ann": "★★"})}
    assert rooms.seat(link, "bo").vote == Vote("Bo", "p1", 3)
    assert cast_on(store, "other", reopened(store, "other"), "p1") == {"Ann": "★★★"}
    table = replace(set_categories(intro.table, ["no", "maybe", "yes"]), names=("Tram", *intro.table.names[1:]))
    store.apply("host", 1, lambda study: Edit(study.with_table(table), ""))
    assert [each.tally for each in store.latest("host").study.voting().rounds("Tram")] == [
        "1 × yes, 1 × no",
        "1 × maybe",
    ]


@pytest.mark.parametrize("from_a_file", [False, True])
def test_a_seat_and_its_hidden_votes_go_only_to_the_phone_that_the_facilitator_confirms(
    store, rooms, link, from_a_file
):
    number = reopened(store, "host") if from_a_file else 1
    rooms.invite("host", number)
    rooms.discuss("host", number, "p1")
    link = rooms.room("host", number).invitation
    for phone in ("new phone", "stranger"):
        rooms.join(link, phone, " bo ")
        assert (rooms.seat(link, phone).name, rooms.seat(link, phone).vote) == (None, None)
        with pytest.raises(Denied):
            rooms.vote(link, phone, "p1", "★")
    own, other = rooms.room("host", number).requests
    assert rooms.seat(link, "new phone").request.code == own.code != other.code
    with pytest.raises(Denied):
        rooms.answer("someone else", number, other, True)
    rooms.answer("host", number, own, True)
    rooms.answer("host", number, other, False)
    assert (rooms.seat(link, "new phone").name, rooms.seat(link, "new phone").vote.label) == ("Bo", "★★★")
    assert (rooms.seat(link, "bo").name, rooms.room("host", number).requests) == (None, ())
    assert rooms.seat(link, "stranger").request.refused


def test_a_request_that_was_given_up_cannot_be_granted(rooms, link):
    rooms.join(link, "second bo", "Bo")
    (request,) = rooms.room("host", 1).requests
    rooms.join(link, "second bo", "Bo K")
    with pytest.raises(InputError, match="no longer asks"):
        rooms.answer("host", 1, request, True)
    assert rooms.room("host", 1).present == ("Ann", "Bo", "Bo K")


def test_both_sides_are_told_of_a_change_of_study_and_the_phones_can_be_brought_along(store, rooms, link, committee):
    assert (rooms.seat(link, "ann").away, rooms.elsewhere("host", 1)) == (False, None)
    number = store.create("host", Dossier(committee, Ballots(("Bo",)))).id
    assert (rooms.seat(link, "ann").away, rooms.elsewhere("host", number).present) == (True, 2)
    assert rooms.elsewhere("other", store.create("other", committee).id) is None
    rooms.bring("host", number, 1)
    ann, bo = rooms.seat(link, "ann"), rooms.seat(link, "bo")
    assert (ann.study.name, ann.name, ann.away) == ("Committee", "Ann", False)
    assert (bo.name, bo.request.name) == (None, "Bo")  # this study's Bo may be another
    assert cast_on(store, "host", 1, "p1")["Bo"] == "★★★"


@pytest.mark.parametrize("members", [(), ("Cy",)])
def test_a_member_who_came_by_their_own_link_is_brought_along_too(store, rooms, link, committee, members):
    store.panels.invite("host", 1, ["Cy"])
    cookies = {MEMBER: store.panels.links("host", 1)["Cy"]}

    def credentials():
        visitor = identify(store, cookies, Hosting.of("127.0.0.1", "", ()))
        return visitor.invitation, visitor.voter

    rooms.join(*credentials(), "Cy")
    number = store.create("host", Dossier(committee, Ballots(members))).id
    rooms.bring("host", number, 1)
    seat = rooms.seat(*credentials())
    assert (seat.study.name, seat.name, bool(seat.request)) == ("Committee", None if members else "Cy", bool(members))
    store.panels.invite("host", 1, ["Cy"], renew=True)
    assert credentials()[0] is None


def test_the_next_project_is_one_that_the_room_has_not_seen():
    ranked, seen = ["a", "b", "c", "d"], [None]
    for _ in range(5):
        seen.append(next_to_discuss(ranked, seen))
    assert seen[1:] == ["a", "b", "c", "d", "a"]


def test_a_range_that_says_nothing_is_not_proposed(store, rooms, link, intro):
    reveal(store, "host", 1, "p1")
    assert rooms.seat(link, "ann").spread.proposals == {}
    assert agreement_table(store.latest("host").study.voting())["Median"].tolist() == ["split"]


def test_the_spread_of_votes(intro):
    stars = {"p1": [1, 2, 2, 3], "p2": [1, 1, 1, 3], "p3": [1, 2]}
    cast = {str(i): {p: each[i] - 1 for p, each in stars.items() if i < len(each)} for i in range(4)}
    votes = Voting(intro.table.with_votes(cast))
    rows = agreement_table(votes)[["Project", "Agreement", "Median"]].to_numpy().tolist()
    assert rows == [["p1", 0.5, "★★"], ["p3", 0.5, "★★ or worse"], ["p2", 0.75, "★"]]
    assert votes.spread("p2").range == ("★", "★★★")


def their_rule(study, votes, name):
    return own_rule(
        replace(study.question, table=Voting(study.table.with_votes(votes)).table_of(name)), budget=Budget()
    )


def test_one_low_vote_moves_one_project(committee):
    study = replace(committee, settings=Settings())
    votes = {"Ann": {"Night buses": 0}}
    assert their_rule(study.with_result(study.afresh().solve()), votes, "Ann").moved == ["Night buses"]


def test_a_participants_rule_differs_only_where_their_votes_do(intro):
    votes = {"Ann": {"p1": 1}, "Bo": {"p1": 2}}
    ann, bo = (their_rule(intro, votes, name) for name in votes)
    assert (ann.result.model, ann.moved) == (intro.model, [])
    assert "p1" in bo.moved
    assert bo.result.model.assign(intro.table)["p1"] == "★★★"


def test_nobody_takes_the_participants_of_another_owner(store, rooms, link, intro):
    own = store.create("other", Dossier(intro, Ballots(("Ann",)))).id
    for call in (rooms.bring, rooms.keep_seats):
        for target, source in ((own, 1), (1, own)):
            with pytest.raises(Denied):
                call("other", target, source)
