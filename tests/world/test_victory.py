"""When a game without a window ends."""

import pytest

import sandbox
from sandbox.world.orders import Remove

WALLED = "\n".join(["." * 20 + "#" + "." * 19] * 20)


def group(name, team, at, units):
    return f'[[group]]\nname = "{name}"\nteam = {team}\nat = {list(at)}\nunits = {{ {units} }}\n'


def order(name, words):
    return f'[[order]]\ntime = 0\ngroup = "{name}"\n{words}\n'


RAIDERS, GO = group("raiders", 0, (3, 10), "swordman = 3"), order("raiders", "to = [35, 10]")
REACH = "[victory]\nreach = [35, 10]\n"


@pytest.fixture
def load(tmp_path):
    def load(*parts, ground="size = [40, 20]"):
        path = tmp_path / "game.toml"
        path.write_text(f'format = 1\nroster = "glest"\nseconds = 40\n{ground}\n' + "".join(parts))
        return sandbox.load_scenario(path)

    return load


def end_of(scenario):
    outcome = sandbox.start_game(scenario).play()
    return outcome.winner, outcome.reason, outcome.seconds < 40


def test_one_team_with_no_aim_plays_its_full_time(load):
    assert end_of(load(RAIDERS, GO)) == (None, "time is up", False)


def test_with_no_aim_the_last_team_standing_wins(load):
    assert end_of(load(RAIDERS, group("guards", 3, (8, 10), "horseman = 5"))) == (3, "no enemy is left", True)


def test_a_garrison_that_stays_at_home_need_not_reach_the_goal(load):
    scenario = load(RAIDERS, group("garrison", 0, (3, 3), "archer = 2"), GO, REACH)
    assert end_of(scenario) == (0, "the goal is reached", True)


def test_a_goal_behind_a_wall_is_hopeless_unless_one_can_fly(load):
    ground = f'terrain = """\n{WALLED}\n"""'
    assert end_of(load(RAIDERS, GO, REACH, ground=ground)) == (None, "team 0 has no way to the goal", True)
    assert end_of(load(RAIDERS.replace("swordman", "ornithopter"), GO, REACH, ground=ground))[0] == 0


def test_a_target_that_nobody_can_hit_is_hopeless_unless_help_is_coming(load):
    ship, aim = group("ship", 1, (38, 2), "airship = 1"), '[victory]\ndestroy = ["ship"]\n'
    assert end_of(load(RAIDERS, ship, aim)) == (None, "nobody is left who can hit all of 'ship'", True)
    assert end_of(load(RAIDERS, ship, group("help", 0, (34, 4), "archer = 20"), "time = 5\n", aim))[0] == 0


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ("[victory]\nscore = 3\n", r"add a \[\[flag\]\]"),
        ('[victory]\ndestroy = ["raiders"]\n', "its own group 'raiders'"),
        (order("raiders", 'attack = "Raiders"'), "of its own team"),
        (group("more", 0, (3.5, 4.5), "archer = 1"), "should be a whole number, not 3.5"),
    ],
)
def test_a_scenario_that_cannot_mean_what_it_says_is_refused(load, mistake, words):
    with pytest.raises(sandbox.SandboxError, match=words):
        load(RAIDERS, mistake)


HOLD = "[victory]\nhold = true\n"
FAR, NEAR = group("far", 1, (38, 2), "archer = 1"), group("near", 1, (8, 10), "horseman = 5")
AT_RAIDERS = order("near", 'attack = "raiders"')


def test_holding_out_is_won_by_the_clock_or_by_the_last_enemy_falling(load):
    assert end_of(load(RAIDERS, FAR, HOLD)) == (0, "team 0 has held out", False)
    assert end_of(load(RAIDERS, NEAR, AT_RAIDERS, HOLD)) == (1, "team 0 has no units left", True)
    weak = group("near", 1, (8, 10), "archer = 1")
    assert end_of(load(RAIDERS, weak, AT_RAIDERS, HOLD)) == (0, "no enemy is left", True)
    assert end_of(load(RAIDERS, weak, AT_RAIDERS, FAR, "time = 35\n", HOLD)) == (0, "team 0 has held out", False)


@pytest.mark.parametrize(("removed", "winner"), [(1, 0), (2, 1)])
def test_the_limit_on_losses_may_be_met_but_not_passed(load, removed, winner):
    game = sandbox.start_game(load(RAIDERS, FAR, HOLD, "max_losses = 1\n"))
    game.order(Remove(game.world.group("raiders")[:removed]))
    outcome = game.play()
    assert (outcome.winner, outcome.losses, outcome.stars) == (winner, removed, 1 - winner)


@pytest.mark.parametrize(
    ("marks", "stars"),
    [
        ("", 1),
        ("star_losses = 1\nstar_seconds = 39\n", 3),
        ("star_losses = 0\nstar_seconds = 39\n", 2),
        ("star_losses = 1\nstar_seconds = 2\n", 2),
        ("star_losses = 0\nstar_seconds = 2\n", 1),
    ],
)
def test_a_win_earns_a_star_and_one_more_for_each_mark_met(load, marks, stars):
    game = sandbox.start_game(load(RAIDERS, GO, REACH, marks))
    game.order(Remove(game.world.group("raiders")[:1]))
    assert game.play().stars == stars
