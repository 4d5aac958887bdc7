"""The lessons. Each stands alone, and sets its own stage."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from sandbox.app.features.counters.question import Question
from sandbox.app.features.lessons.mechanisms.flocking import Flocking
from sandbox.app.features.lessons.mechanisms.influence import Influence
from sandbox.app.features.lessons.mechanisms.search import Search
from sandbox.app.features.lessons.mechanisms.som import Som
from sandbox.app.features.lessons.mechanisms.suitability import Suitability
from sandbox.app.features.lessons.steps import Lesson, Step, fight, pages_of, side_by_side
from sandbox.content.shipped import MAPS
from sandbox.world.orders import Move, Place, Tune

if TYPE_CHECKING:
    from sandbox.app.shell.window import App

HILLS, MEADOW, TOWERS = (MAPS / "lessons" / f"{name}.toml" for name in ("hills", "meadow", "towers"))
MECHANISMS = (Flocking, Influence, Search, Som, Suitability)
WARY = {"sew": 24}
"""High enough that the lessons' armies go round every tower."""


def _selected(app: "App") -> str:
    count = len(app.session.selected)
    return f"{count} units are selected. Inside the white line they would be outmatched." if count else ""


def _once_ordered(kind: type, words: str) -> Callable[["App"], str]:
    return lambda app: words if any(isinstance(order, kind) for _, order in app.session.game.log) else ""


def _answered(app: "App") -> str:
    if not (app.part(Question).proposal and any(isinstance(order, Place) for _, order in app.session.game.log)):
        return ""
    return "That group comes from a larger SOM, whose scores are learned by playing battles. Send it at them."


def _sew(sew: float, question: str, moral: str) -> Step:
    task = (
        "The flock heads for the green ring, and goes round the white lines, where it thinks itself outmatched. The "
        f"lower SEW is, the stronger it thinks itself. Set SEW to {sew:g} in the panel. {question} Then press Run."
    )
    return fight(f"SEW {sew:g}", task, "e2", {"sew": sew}, moral, settings=WARY)


LESSONS = (
    Lesson(
        "First orders",
        "Select an army, send it somewhere, and change its route with one slider.",
        (
            Step(
                "Select",
                "The red ground is threatened by enemy towers. Drag a box round your blue army, on the left.",
                TOWERS,
                _selected,
                settings=WARY,
                selected=False,
            ),
            Step(
                "Order",
                "Point at the map to see the route that the army would take. Click on the far side of the towers.",
                TOWERS,
                _once_ordered(Move, "They march as one flock, and keep out of ground where they would be outmatched."),
                settings=WARY,
            ),
            Step(
                "Caution",
                "SEW is the army's caution. Click beyond the towers, and then drag the SEW slider in the panel "
                "towards aggressive.",
                TOWERS,
                _once_ordered(Tune, "The lower SEW is, the higher the flock rates itself, and the less it goes round."),
                settings=WARY,
                paused=True,
            ),
        ),
    ),
    Lesson(
        "Flocking",
        "How three pulls on each unit make a flock, and why a flock wins where stragglers lose.",
        (
            *pages_of(Flocking, MEADOW),
            side_by_side(
                "Why it matters",
                "Six blue units attack the two towers at the top right, twice over: in A each goes at its own speed, "
                "and in B they flock. Which will win? Press Run.",
                "e1_map1",
                "Flocking",
                "Stragglers fight one at a time, while a flock arrives and fights as one.",
                overlays=(),
                close_up=True,
            ),
        ),
    ),
    Lesson(
        "Influence",
        "From one tower's threat to the price of every step.",
        (
            *pages_of(Influence, TOWERS),
            side_by_side(
                "Why it matters",
                "The same flock is sent past eight towers twice: in A it ignores the influence map, and in B, with "
                "Avoid danger on, it pays for each step by it. Press Run, and watch their trails.",
                "e1_map2",
                "Avoid danger",
                "The longer way is the cheaper one.",
                settings={"flocking": True},
            ),
        ),
    ),
    Lesson("A* search", "How the cheapest route is found, a cell at a time.", pages_of(Search, TOWERS)),
    Lesson(
        "Caution",
        "Predict which towers a flock will fight at three values of SEW, then see.",
        (
            _sew(12, "Which towers will it fight?", "A high SEW makes a flock rate itself low."),
            _sew(8, "Which will it fight now?", "It attacks whatever it outweighs."),
            _sew(
                4,
                "And now?",
                "Three towers at once are a gamble. Each loss lowers its strength, so any survivors grow wary again.",
            ),
        ),
    ),
    Lesson(
        "Counter-groups",
        "How a self-organizing map learns which army beats which.",
        (
            *pages_of(Som, "e3_balanced"),
            Step(
                "Counter an army",
                "Drag a box round one of the red groups, and the panel will offer an army that beats it. Put "
                "that army on the map.",
                "e3_balanced",
                _answered,
                # The paper's strength knows nothing of counters, and would call the answer too weak to fight.
                settings={"judgement": "battle"},
                overlays=(),
                selected=False,
            ),
        ),
    ),
    Lesson(
        "Suitability",
        "How a net learns from practice battles where an army should stand.",
        (
            *pages_of(Suitability, HILLS),
            Step(
                "Hold it",
                "The panel lists the best spots for your army. Choose one and press Test, to see whether its chance "
                "is true. Then press Go and hold it.",
                HILLS,
                _once_ordered(
                    Move,
                    "They go there by a safe route, and keep their ground in the Defensive stance. This enemy stays at "
                    "home, but Watch shows how its attack would go.",
                ),
                tab="Ground",
                overlays=("suitability",),
            ),
        ),
    ),
)
