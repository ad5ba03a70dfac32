import io
import random
import re
from dataclasses import replace

import pytest
from PIL import Image

from routeval.app.walking.running import baseline
from routeval.walk.actions import MAX_ACTIONS, read_plan
from routeval.walk.baselines import Shortest
from routeval.walk.episode import Budget, scored
from routeval.walk.tasks import Told, task_of
from routeval.walk.world import Rules, World
from tests.drawn import draw, street
from tests.walk.towns import grid, outcomes, world_of


@pytest.mark.parametrize(
    ("reply", "actions", "notes"),
    [
        ("left; straight x2, take 3", ["left", "straight", "straight", "take 3"], None),
        ("I think so.\n**ACTIONS:** Turn left onto Elm Street, then arrive.", ["left onto Elm Street", "arrive"], None),
        (
            "Notes: past the mill\nand the bank\nActions:\n1. exit 2\n2. u-turn\n\nGood luck!",
            ["exit 2", "back"],
            "past the mill\nand the bank",
        ),
        ("<think>ACTIONS: left</think>ACTIONS: 2 NOTES: one", ["take 2"], "one"),
        ("ACTIONS: left\nNo, wait.\nACTIONS: right\nThat should do it.", ["right"], None),
        ("ACTIONS: take Martin Luther King, Junior Boulevard; look", ["take Martin Luther King", "look"], None),
        ("I would not go left here.", [], None),
        ("ACTIONS: left; fly\nNOTES: kept", [], "kept"),
        ("", [], None),
    ],
)
def test_plans_are_read_as_models_write_them(reply, actions, notes):
    plan = read_plan(reply)

    assert ([str(each) for each in plan.actions], plan.notes, bool(plan.problem)) == (actions, notes, not actions)


@pytest.mark.parametrize("reply", ["ACTIONS: " + "left;" * 100_000, "1;" * 100_000, "straight x100000", "left;" * 51])
def test_too_long_a_plan_is_refused_whole(reply):
    world = world_of(grid(), "U", "E")

    assert outcomes(world, reply) == ["unreadable"]
    assert re.search(f"at most {MAX_ACTIONS} actions|limit of", str(world.scene))


def test_any_reply_is_a_round_and_the_same_replies_give_the_same_episode():
    dice, words = (
        random.Random(1),
        ["left", "right", "take", "2", "x3", ";", ";", "\n", "NOTES:", "ACTIONS:", "\ud800", "back", "99"],
    )
    replies = [" ".join(dice.choices(words, k=dice.randrange(1, 4))) for _ in range(300)]
    worlds = [world_of(grid(), "U", "E", kind="errands", rounds=300) for _ in range(2)]
    for world in worlds:
        for reply in replies:
            world.step(reply)

    first, second = (world.episode("m", "full") for world in worlds)
    assert first == second
    assert min(first.moves, first.collisions, first.unreadable) > 0 and first.reason == "out of rounds"


def test_false_claims_cost_the_lives_and_faults_are_counted_apart():
    world = world_of(grid(), "U", "E")
    for reply in ("take 9", "take 9", "take Nowhere Lane", "mumble", "arrive", "arrive; left", "arrive"):
        world.step(reply)

    episode = world.episode("m", "full")
    assert (episode.status, episode.reason, episode.spl, episode.moves) == ("failed", "out of lives", 0, 0)
    assert (episode.collisions, episode.repeated_collisions, episode.unreadable, episode.false_claims) == (3, 1, 1, 3)


def test_the_gate_hides_the_junction_and_refuses_a_move_until_a_look():
    world = world_of(grid(), "U", "E", look_gate=True)

    assert "Finch" not in str(world.scene) and outcomes(world, "take Finch") == ["refused"]
    assert outcomes(world, "look; take Finch") == ["looked"] and "Finch" in str(world.scene)
    assert outcomes(world, "take Finch; straight") == ["moved", "refused"]


def test_a_blind_agent_learns_only_whether_a_move_worked():
    world = world_of(grid(), "U", "E", view="blind")

    world.step("take Finch; take 7")

    assert str(world.scene).splitlines()[1:] == [
        "> take Finch: moved.",
        "> take 7: collision.",
        "Your task: go to City Museum.",
    ]
    assert world.scene.junction is None and not any(event.metres for event in world.scene.events)


@pytest.mark.parametrize(("start", "plan"), [("K", "take Cedar; straight; left"), ("E", "take Ash; straight; left")])
def test_the_picture_is_heading_up(start, plan):
    """Coming from the south or the north, the one-way's barred arm is on the left or the right."""
    world = world_of(grid(), start, "Y", view="picture")

    world.step(plan)

    image = Image.open(io.BytesIO(world.picture))
    left, right = (image.getpixel((x, 160)) == (0xC0, 0x39, 0x2B) for x in (100, 220))
    assert (left, right) == (start == "K", start == "E")


def test_a_budget_cuts_an_episode_where_it_runs_out():
    world = world_of(grid(), "U", "W")
    for reply in ("take 9", "take Elm; left; back", "left; arrive"):
        world.step(reply)
    episode = world.episode("m", "full")

    assert (episode.spl, episode.coverage) == (pytest.approx(0.5, abs=0.01), 0.75)
    assert scored(episode, Budget(3, 4, 1)) == episode
    cut = [scored(episode, budget) for budget in (Budget(rounds=2), Budget(moves=3), Budget(collisions=0))]
    assert [(each.status, each.reason, each.spl, each.moves) for each in cut] == [
        ("failed", "out of rounds", 0, 3),
        ("failed", "out of moves", 0, 3),
        ("failed", "out of collisions", 0, 0),
    ]


@pytest.mark.parametrize("seed", range(6))
def test_errands_can_be_done_by_the_ceiling_and_no_agent_does_better(seed):
    task = task_of(grid().scenario("U", "E"), grid().network, "errands", seed)

    ceiling, search = (baseline(name).play(task, Rules(rounds=1500)) for name in ("shortest", "dfs"))

    assert (ceiling.spl, ceiling.collisions, ceiling.depth) == (1, 0, len(task.errands))
    assert (search.status, search.collisions, search.false_claims) == ("arrived", 0, 0)
    assert search.distance_m >= search.shortest_m
    assert baseline("shortest").play(task, Rules(look_gate=True)).spl == 1


def test_errands_refer_back_and_their_facts_change():
    loop = grid().scenario("U", stops=["K", "Y"])
    tasks = [task_of(loop, grid().network, "errands", seed) for seed in range(6)]
    task = next(each for each in tasks if {"moved", "closed"} <= {news.kind for e in each.errands for news in e.news})
    world = World(task)
    ceiling, seen = Shortest(task, False), []
    while not world.is_over:
        seen.append(world.step(ceiling(world.scene)).seen)

    moved = next(news for errand in task.errands for news in errand.news if news.kind == "moved")
    assert task.errands[-1].spot.name == moved.place != task.errands[moved.stop - 1].spot.name
    assert sum("has moved to" in text for text in seen) == sum("is closed until" in text for text in seen) == 1
    assert "wherever it is now" in seen[-1] and any("return to the street of your" in text for text in seen)
    assert len({each.hash for each in tasks}) > 1


def test_a_closed_street_is_a_collision_while_it_is_closed():
    world = world_of(grid(), "U", "W")
    closed = replace(world.errand, closed=frozenset({grid().edge("U", "V") >> 1}))

    assert outcomes(World(replace(world.task, errands=[closed])), "take Elm") == ["collision"]
    assert outcomes(world, "take Elm") == ["moved"]


@pytest.mark.parametrize("agent", ["reader", "scout"])
@pytest.mark.parametrize(("avenue", "status"), [("Birch Avenue", "arrived"), ("Dogwood Avenue", "failed")])
def test_obeying_directions_arrives_only_if_they_are_sound(agent, avenue, status):
    words = f"Head north on Finch Street. Turn right onto {avenue} and go 900 m. City Museum is there."
    world = world_of(grid(), "U", "I", kind="follow", told=Told("a", words))

    assert baseline(agent).play(world.task, Rules()).status == status


def test_directions_are_given_once():
    world = world_of(grid(), "U", "E", kind="follow")
    first = str(world.scene)

    world.step("look")

    assert "Arrive at City Museum" in first and "Arrive at" not in str(world.scene) + world.briefing


def test_a_reader_copes_with_brackets_in_a_name():
    town = draw("S---X---N\n\n    E", {"SXN": street("Main Street"), "XE": street("市民大道(一)")})
    world = world_of(town, "S", "N", kind="follow", told=Told("a", "Head east on Main Street for 200 m."))

    assert baseline("reader").play(world.task, Rules()).spl == 1
