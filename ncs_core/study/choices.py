"""Keep the settings workable as a person changes them one at a time."""

from dataclasses import replace

from ncs_core.learning import METHODS, Settings


def fitted(settings: Settings, chosen: str) -> Settings:
    """The field just `chosen` stays, and the others give way where they cannot go with it."""
    if chosen == "completion" and settings.completion != "recommended":
        settings = replace(settings, additivity=None)
    candidates = (_supported(replace(settings, method=method)) for method in (settings.method, *METHODS))
    return next(each for each in candidates if getattr(each, chosen) == getattr(settings, chosen))


def _supported(settings: Settings) -> Settings:
    """The nearest settings that their method supports."""
    method, additivity = METHODS[settings.method], settings.additivity
    if (additivity and min(additivity, 2)) not in method.additivity:
        additivity = method.additivity[0]
    free_to_complete = additivity is None and settings.completion in method.completions
    return replace(
        settings,
        variant=settings.variant if settings.variant in method.variants else method.variants[0],
        additivity=additivity,
        veto=settings.veto and method.veto,
        prefer="closest" if settings.prefer == "shortest" and not method.oracle else settings.prefer,
        completion=settings.completion if free_to_complete else "recommended",
    )
