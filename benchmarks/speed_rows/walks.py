"""A move in the world of `routeval walk`, beside one route by Valhalla, and the refusal of too long a plan."""

from statistics import median

from routeval.app.walking.tasks import task_for
from routeval.walk.actions import read_plan
from routeval.walk.world import World
from speed_rows.answers import _actor, _request, _routed_ms
from speed_rows.bench import Figure, cpu_ms

HUGE_PLANS = "left; " * 100_000, "ACTIONS: " + "1;" * 99_990 + "1" * 10, "straight x100000"


def moves(bench):
    """Along the shortest way of each planted trip, one move a round, with the plan read and the scene put in words."""
    grader, actors, rows = bench.grader(), {}, []
    for scenario in {scenario.id: scenario for scenario, _ in bench.sets["planted"]}.values():
        setting, task = grader.setting(scenario), task_for(grader, scenario, "find")
        if scenario.map not in actors:
            actors[scenario.map] = _actor(scenario.map, task.town.network.hash, bench)
        plan = [f"take {choice + 1}" for choice in task.shortest.choices if choice is not None]
        first, again = (cpu_ms(_walk, World(task), plan)[0] / len(plan) for _ in range(2))
        rows.append((first, again, _routed_ms(actors[scenario.map], _request(setting, task.town.view.mode))))
    for column, what in enumerate(("at a junction not shown before", "at a junction shown before")):
        sides = f"{median(row[column] for row in rows):.3f} ms, {median(row[2] for row in rows):.2f} ms"
        ratio = median(row[column] / row[2] for row in rows)
        yield Figure(f"a move over Valhalla's routing, median of {len(rows)} trips: {what}", ratio, 0.05, sides)
    refusing_ms, route_ms = max(cpu_ms(_refuse, plan)[0] for plan in HUGE_PLANS), median(row[2] for row in rows)
    sides = f"{refusing_ms:.2f} ms, {route_ms:.2f} ms"
    yield Figure("refusing a plan of 100,000 actions over Valhalla's routing", refusing_ms / route_ms, 10, sides)


def _walk(world, plan):
    for action in plan:
        [event] = world.step(action).events
        assert event.outcome == "moved"


def _refuse(plan):
    assert read_plan(plan).problem
