"""Failures that are ours or the input's. None of them is ever turned into a score."""


class RoutevalError(Exception):
    """A failure whose message is fit to show to the user. Results record the class's name."""


class InputError(RoutevalError):
    """A file or request cannot be read as what it should be."""


class ScenarioError(RoutevalError):
    """A scenario is unknown or malformed, or does not fit its map."""


class MapError(RoutevalError):
    """A map is missing or corrupt, or could not be downloaded."""


class RouterError(RoutevalError):
    """A router failed, or found no route."""


class ProviderError(RoutevalError):
    """The model's provider returned an error in place of a reply."""


class UnreadLanguage(RoutevalError):
    """A reply is in a language that we cannot read."""
