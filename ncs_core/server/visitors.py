"""Who is asking, going by their cookies; and the links that give those cookies."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ncs_core.server.hosting import Hosting
from ncs_core.store.classes import Classroom
from ncs_core.store.database import StoreError
from ncs_core.store.keys import GUEST as GUEST_PREFIX
from ncs_core.store.keys import digest, is_guest, new_key
from ncs_core.store.store import Store

KEY, ROOM, VOTER, MEMBER, CLASS, GUEST = (
    f"ncs_{name}" for name in ("key", "room", "voter", "member", "class", "guest")
)
_SHORTEST_KEY = len(new_key())


@dataclass(frozen=True)
class Visitor:
    """An `owner` has studies, and may be a guest in a `classroom` or in the open demo.

    One with a live `invitation` takes part in that room as `voter`. `link` is a member's personal one, which opens
    their ballot and their seat.
    """

    owner: str | None = None
    invitation: str | None = None
    voter: str = ""
    link: str | None = None
    classroom: Classroom | None = None

    @property
    def guest(self) -> bool:
        return is_guest(self.owner or "")


def identify(store: Store, cookies: Mapping[str, str], hosting: Hosting) -> Visitor:
    """On a shared server, only the facilitator's key has the whole app. Otherwise each browser's key has its own."""
    key, guest, link = (secret(cookies, name) for name in (KEY, GUEST, CLASS))
    visitor = _participant(store, cookies)
    if key and (hosting.shared or link) and store.facilitator.holds(key):
        return replace(visitor, owner=digest(key))
    classroom = store.classes.find(link) if link and guest else None
    if classroom and classroom.open and (hosting.shared or classroom not in store.classes.of(digest(key))):
        return replace(visitor, owner=guest_owner(guest), classroom=classroom)
    if hosting.shared:
        return replace(visitor, owner=guest_owner(guest) if guest and hosting.demo else None)
    return replace(visitor, owner=digest(key) if key else None)


def guest_owner(key: str) -> str:
    return GUEST_PREFIX + digest(key)


def secret(cookies: Mapping[str, str], name: str) -> str:
    value = cookies.get(name, "")
    return value if len(value) >= _SHORTEST_KEY else ""


def _participant(store: Store, cookies: Mapping[str, str]) -> Visitor:
    invitation, voter, link = (secret(cookies, name) for name in (ROOM, VOTER, MEMBER))
    try:
        invited = invitation if invitation and voter and store.rooms.admits(invitation) else None
        if not (link and store.panels.admits(link)):
            return Visitor(None, invited, digest(voter))
        own_room = store.panels.invitation(link)
        # A member who was brought to another study's room has no invitation but their link.
        if not (own_room or invited) and (brought := store.rooms.brought_to(digest(link))):
            return Visitor(None, brought, digest(link), link)
    except StoreError:
        return Visitor()
    return (
        Visitor(None, own_room, link, link)
        if invited in (None, own_room)
        else Visitor(None, invited, digest(voter), link)
    )


def facilitator_link(base: str, key: str) -> str:
    return f"{base}/?key={key}"


def participant_link(base: str, invitation: str) -> str:
    return f"{base}/?join={invitation}"


def personal_link(base: str, link: str) -> str:
    return f"{base}/?member={link}"


def class_link(base: str, link: str, step: str | None = None) -> str:
    return f"{base}/?class={link}{f'&step={step}' if step else ''}"
