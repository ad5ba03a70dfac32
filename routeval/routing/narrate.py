"""The built-in router's route in words."""

from collections.abc import Sequence

from routeval.core.geo import compass_word, length_words, turn_deg
from routeval.core.scenario import Place, Scenario
from routeval.network.index import Network, RoadClass
from routeval.routing.builtin import BuiltinRouter
from routeval.routing.loops.orders import rank_orders
from routeval.routing.manoeuvres import Manoeuvre, manoeuvres_of

STRAIGHT_DEG = 22.0
SLIGHT_DEG = 45.0
SHARP_DEG = 135.0

_HEADINGS = {"drive": "Driving directions", "walk": "Walking directions", "bike": "Cycling directions"}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_UNNAMED = {
    RoadClass.SERVICE: "the service road",
    RoadClass.TRACK: "the track",
    RoadClass.PATH: "the path",
    RoadClass.PEDESTRIAN: "the pedestrian street",
    RoadClass.MOTORWAY: "the motorway",
}


def directions(
    scenario: Scenario,
    network: Network,
    order: Sequence[int] | None = None,
    returns: bool = True,
    router: BuiltinRouter | None = None,
) -> str:
    """Numbered steps; for a loop, leg by leg in `order` or else the shortest order. Raises NoRouteError."""
    router = router or BuiltinRouter(network, "drive" if scenario.mode == "any" else scenario.mode, scenario.closures)
    mode = router.travel.mode
    places: Sequence[Place] = scenario.places
    if scenario.is_loop:
        order = rank_orders(router.matrix(places)).orders[0].order if order is None else order
        places = [scenario.start, *(scenario.stops[stop] for stop in order), *[scenario.start] * returns]
    lines = [f"{_HEADINGS[mode]}:"]
    for leg, walk in enumerate(router.walks(places)):
        start, end = places[leg : leg + 2]
        lines += ["", f"Leg {leg + 1}: {start.name} to {end.name}"] if scenario.is_loop else [""]
        steps = [
            *(_sentence(manoeuvre, start) for manoeuvre in manoeuvres_of(walk, network, mode)),
            f"Arrive at {end.name}.",
        ]
        lines += [f"{number}. {step}" for number, step in enumerate(steps, 1)]
    return "\n".join(lines) + "\n"


def _sentence(manoeuvre: Manoeuvre, start: Place) -> str:
    road, length = _road_words(manoeuvre), length_words(manoeuvre.length_m)
    side = "right" if manoeuvre.angle_deg > 0 else "left"
    heading = compass_word(manoeuvre.heading_deg)
    match manoeuvre.kind:
        case "depart":
            return f"From {start.name}, head {heading} on {road} for {length}."
        case "ferry":
            return f"Take the ferry for {length}."
        case "u_turn":
            action = f"Make a U-turn on {road}"
        case "stay":
            action = f"Turn {side} to stay on {road}"
        case "fork":
            action = f"Keep {side} onto {road}"
        case "roundabout" if 0 < manoeuvre.exit_count <= len(_ORDINALS):
            action = f"At the roundabout, take the {_ORDINALS[manoeuvre.exit_count - 1]} exit onto {road}"
        case "roundabout":
            action = f"At the roundabout, take the exit onto {road}"
        case "exit" | "ramp":
            joining = f"turn {side} onto {road}"
            if abs(manoeuvre.angle_deg) < SLIGHT_DEG:
                joining = f"merge onto {road} heading {heading}"
            action = f"Take {_ramp_words(manoeuvre)}, then {joining}"
        case _ if abs(manoeuvre.angle_deg) < STRAIGHT_DEG:
            winds = abs(turn_deg(manoeuvre.heading_deg, manoeuvre.course_deg)) > SLIGHT_DEG
            return f"Continue {'straight' if winds else heading} onto {road} for {length}."
        case _:
            angle = abs(manoeuvre.angle_deg)
            action = (
                f"{'Bear' if angle < SLIGHT_DEG else 'Turn sharp' if angle > SHARP_DEG else 'Turn'} {side} onto {road}"
            )
    return f"{action} and continue for {length}."


def _road_words(manoeuvre: Manoeuvre) -> str:
    names, refs = manoeuvre.road
    if manoeuvre.road_class == RoadClass.MOTORWAY and refs:
        return refs[0]
    return manoeuvre.road.label if names or refs else _UNNAMED.get(manoeuvre.road_class, "the unnamed road")


def _ramp_words(manoeuvre: Manoeuvre) -> str:
    exits, destinations = manoeuvre.sign
    ramp = "the ramp" if manoeuvre.kind == "ramp" else f"exit {exits[0]}" if exits else "the exit"
    return f"{ramp} toward {destinations[0]}" if destinations else ramp
