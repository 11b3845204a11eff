"""Reveal and read a stored study's votes."""

from ncs_core.study import panel_actions


def reveal(store, owner, number, project=None):
    ballots = store.rooms.ballots(owner, number)
    return store.apply(owner, number, lambda study: panel_actions.reveal(study, ballots, project))


def cast_on(store, owner, number, project):
    """Each member's rating in the present round, hidden or not."""
    voting = store.load(owner, number).study.voting(store.rooms.ballots(owner, number))
    return {name: label for name in voting.members if (label := voting.entered(name, project).label)}
