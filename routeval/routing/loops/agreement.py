"""Whether two routers agree on the best order of a loop."""

from dataclasses import dataclass

from routeval.routing.loops.orders import Objective, Order, excess_over, loop_length
from routeval.routing.protocol import Matrix

TOLERANCE = 0.02  # the rubric's: an order this close to the best earns full marks


@dataclass(frozen=True)
class Agreement:
    """Each excess is that of one router's best order, priced on the other's matrix."""

    first_best_excess: float
    second_best_excess: float
    same_order: bool

    @property
    def agrees(self) -> bool:
        return max(self.first_best_excess, self.second_best_excess) <= TOLERANCE


def reprice(order: list[int], matrix: Matrix, best: Order, objective: Objective, returns: bool) -> Order:
    """The order as another matrix prices it. `best` is that matrix's own best."""
    distance_m = loop_length(matrix.distance_m, order, returns)
    duration_s = None if matrix.duration_s is None else loop_length(matrix.duration_s, order, returns)
    if objective == "fastest" and duration_s is not None and best.duration_s is not None:
        return Order(order, distance_m, excess_over(duration_s, best.duration_s), duration_s)
    return Order(order, distance_m, excess_over(distance_m, best.distance_m), duration_s)


def agreement(
    first: tuple[Matrix, Order], second: tuple[Matrix, Order], objective: Objective, returns: bool
) -> Agreement:
    """Each side is a matrix and its best order."""
    return Agreement(
        reprice(first[1].order, *second, objective, returns).excess,
        reprice(second[1].order, *first, objective, returns).excess,
        first[1].order == second[1].order,
    )
