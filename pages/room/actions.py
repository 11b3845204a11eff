"""The facilitator's callbacks."""

from collections.abc import Callable

from pages.common import services, session

rooms = services.store.rooms


def act(action: Callable[..., None], *arguments: str | None) -> None:
    """Call one of `rooms`' methods for the open study."""
    with session.reporting():
        desk = session.desk()
        action(desk.owner, desk.saved.id, *arguments)


def adopt(project: str, rating: str | tuple[str, str]) -> None:
    with session.reporting():
        study = session.current_study()
        session.save(study.with_table(study.table.with_ratings({project: rating})))
