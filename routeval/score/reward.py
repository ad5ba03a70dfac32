"""A result as a reward for reinforcement learning."""

from routeval.core import errors
from routeval.core.errors import RoutevalError
from routeval.core.result import Result

# By net score: the least reward, and what full progress adds. The bands do not touch, so the rubric's order holds.
# A vague outline can score 1, so that band starts low and nearly all of it has to be earned by progress.
# Progress is squared, so that a fragment hit by luck pays little.
_BANDS = {0: (0.005, 0.005), 1: (0.02, 0.1), 2: (0.13, 0.57), 3: (1.0, 0.0)}


def reward_of(result: Result) -> float:
    """From 0 to 1: the net score picks a band, and followable progress the place in it. Raises for our errors."""
    if result.error == errors.UnreadLanguage.__name__:
        return 0.0  # the model's own doing: it gains nothing, and the run goes on
    if result.net is None:
        kind = getattr(errors, result.error or "", RoutevalError)
        raise kind(result.reason)
    if result.route_score is None or result.net < 0:
        return 0.0
    least, span = _BANDS[result.net]
    return round(least + span * min(1.0, max(0.0, result.progress)) ** 2, 6)
