"""The facilitator's buttons."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pages.common import bound, services, session

rooms = services.store.rooms


def in_room[T](method: Callable[..., T]) -> Callable[..., T]:
    """One of the store's methods that take an owner and a study, for the study that is open now."""
    desk = session.desk()
    return partial(method, desk.owner, desk.saved.id)


def room_button(label: str, method: Callable[..., None], *arguments: object, **options: Any) -> None:
    bound.button(label, in_room(method), *arguments, **options)
