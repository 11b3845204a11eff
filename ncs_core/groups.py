"""An upset as so many of each group of criteria, as in "two of these three, and one of those two"."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from math import comb

import numpy as np

from ncs_core.problem import Criterion
from ncs_core.upsets import Upset, Votes, coalition, complements, everyone, minimal_sets, short_of

_MOST_LISTED = 600
_MOST_BESIDES = 6


@dataclass(frozen=True)
class Share:
    """At least `count` of the criteria in the mask `group`. `name` is the group's in the table, if it has one."""

    group: int
    count: int
    name: str = ""

    def reached(self, mask: int) -> int:
        return (mask & self.group).bit_count()


@dataclass(frozen=True)
class Grouped:
    """A coalition is enough if it has every one of the `shares`, and a member of each mask of `besides`."""

    shares: tuple[Share, ...]
    besides: tuple[int, ...]


def grouped(criteria: tuple[Criterion, ...], upset: Upset) -> Grouped | None:
    """None where the upset does not read better this way."""
    return _grouped(tuple(each.group for each in criteria), upset)


@lru_cache(64)
def _grouped(names: tuple[str, ...], upset: Upset) -> Grouped | None:
    if isinstance(upset, Votes) or (ceilings := upset.maximal_insufficient(_MOST_LISTED)) is None:
        return None
    # A sufficient coalition has a member of each of these.
    gaps, playing = minimal_sets(complements(ceilings, upset.size)), upset.in_play()
    named = {coalition(i for i, each in enumerate(names) if each == name) & playing: name for name in names if name}
    shares, free = [], playing
    for group in [*named, *_connected(gaps)]:
        inside = [gap for gap in gaps if gap & group == gap]
        if inside and group & free == group:
            count = group.bit_count() - inside[0].bit_count() + 1
            while count > 1 and not _needs(upset, group, count):
                count -= 1
            share = Share(group, count, named.get(group, ""))
            if share.name or all(_covers(share, gap, upset.size) for gap in inside):
                shares.append(share)
                free &= ~group
    besides = tuple(gap for gap in gaps if not any(_covers(each, gap, upset.size) for each in shares))
    choices = sum(each.count < each.group.bit_count() for each in shares)
    several = choices > 1 or (len(shares) > 1 and any(each.name for each in shares))
    if not several or len(besides) > _MOST_BESIDES:
        return None
    return Grouped(tuple(sorted(shares, key=lambda each: each.group & -each.group)), besides)


def _needs(upset: Upset, group: int, count: int) -> bool:
    listable = comb(group.bit_count(), count - 1) <= _MOST_LISTED
    return listable and not upset.sufficient(np.array(short_of(group, count, upset.size))).any()


def _covers(share: Share, gap: int, size: int) -> bool:
    return share.reached(everyone(size) ^ gap) < share.count


def _connected(masks: Iterable[int]) -> list[int]:
    parts: list[int] = []
    for mask in masks:
        parts = [*(part for part in parts if not part & mask), mask | sum(part for part in parts if part & mask)]
    return parts
