"""The kinds of part that the window is made of. Each part is one file and one line in `registry.py`.

The window makes one instance of each. A part lists the others that it uses in `needs`, and finds them with
`app.part(TheirClass)`. A `SandboxError` raised in a button, key, tool or job becomes a dialog, and the game goes on.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from pygame import Surface

from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import TEXT, Colour
from sandbox.app.kit.widgets import Position
from sandbox.app.shell.keys import Action
from sandbox.content.terrain import Cell

if TYPE_CHECKING:
    from sandbox.app.session.session import Session
    from sandbox.app.shell.window import App
    from sandbox.app.view.map_view import MapView


TABS = ("Play", "Flock", "Counter", "Ground", "Edit")
"""The side panel has room for no more: a new section joins one of these."""


class Remark(NamedTuple):
    """A line of the hover card, in plain words."""

    words: str
    colour: Colour = TEXT
    minor: bool = False
    """The card has room for four lines, and leaves out the minor ones first."""


class Part:
    needs: ClassVar[tuple[type["Part"], ...]] = ()
    """Parts that are made, begun and updated before this one, whether or not the registry lists them."""

    def __init__(self, app: "App") -> None:
        self.app = app

    @property
    def session(self) -> "Session":
        """The game on show, and the player's selection in it."""
        return self.app.session

    def actions(self) -> Iterable[Action]:
        """Its keys and toolbar buttons. They appear on the help sheet too."""
        return ()

    def begin(self) -> None:
        """Another game is now on show."""

    def update(self) -> None:
        """Called at every frame, before drawing."""

    def draw_on_map(self, surface: Surface) -> None:
        """Draw over the player's map, whichever tool is in hand."""

    def remarks(self, hover: "Pointer") -> Iterable[Remark]:
        """What it has to say about the place under the pointer. An overlay is asked only while it is on."""
        return ()

    def explain(self, cell: Cell) -> Iterable[tuple[str, str]]:
        """Formulas and their inputs, as names and values. The hover card shows them while Alt is held."""
        return ()

    def standing_hint(self) -> str:
        """Something that the hint over the map should say for as long as it lasts, such as "Paused"."""
        return ""

    def take_file(self, path: Path) -> bool:
        """A file is being opened. If it is for this part and no game, as a roster is, use it and return True."""
        return False

    def confirm_leaving(self, proceed: Callable[[], object]) -> None:
        """The game is about to be closed or replaced. Call `proceed` now, or after asking, or never."""
        proceed()

    def rescue(self, folder: Path) -> None:
        """The window has crashed: save into `folder` what would be lost."""


def in_start_order(kinds: Iterable[type[Part]]) -> list[type[Part]]:
    """These kinds of part and all that they need, each after its own needs, and otherwise in the order given."""
    return list(dict.fromkeys(each for kind in kinds for each in (*in_start_order(kind.needs), kind)))


@dataclass(frozen=True)
class Legend:
    """For the strip under the map: a bar through `ramp` with `labels` along it, then named colours. Keep it short."""

    ramp: Sequence[Colour] = ()
    labels: Sequence[str] = ()
    keys: Sequence[tuple[Colour, str]] = ()


class Overlay(Part):
    """Gets a switch, a key and a name for `sandbox shot`. It draws `view.session`, which may not be the player's."""

    name: str
    label: str
    key: str
    tip: str
    is_heat = False
    """Whether it would colour all the ground. Two such colourings are unreadable, so see `fills`."""

    @property
    def shown(self) -> bool:
        return self.name in self.app.overlays

    @property
    def fills(self) -> bool:
        """Whether it is the heat layer that was switched on last. Any other draws only contours or marks."""
        return self.app.heat_layer is self

    def toggle(self, _: bool = False) -> None:
        self.app.overlays ^= {self.name}

    def draw_under_units(self, surface: Surface, view: "MapView") -> None:
        pass

    def draw_over_units(self, surface: Surface, view: "MapView") -> None:
        pass

    def legend(self) -> Legend | None:
        return None


class Section(Part):
    """Part of the side panel. The sections of a tab come in the registry's order."""

    tab: str
    """One of `TABS`."""

    def build(self, column: Column) -> None:
        """Called whenever its tab opens, so keep state on the section rather than in widgets."""
        raise NotImplementedError


class Bar(Part):
    """A strip under the map. It takes no room while its column is empty."""

    def build(self, column: Column) -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class Pointer:
    position: Position
    """In the window."""
    point: tuple[float, float]
    """On the map, in cells; it may lie outside."""
    cell: Cell
    """The nearest cell of the map."""
    button: int = 0
    shift: bool = False
    double: bool = False


class Tool(Part):
    """What the left and right buttons do on the map. Take one up with `app.use(tool)`; Esc puts it down."""

    is_default = False
    """True of the one tool that is in hand when no other is."""
    covers_map = False
    """If true, `draw` fills `app.view.rect` by itself, and the player's game waits."""
    shows_overlays = True
    """If false, the strip of legends goes while it is in hand."""
    covers_panel = False
    """If true, `build_panel` fills the side panel while it is in hand, and choosing a tab puts it down."""

    def hint(self) -> str:
        return ""

    def step(self) -> None:
        """What the Step button does while it is in hand."""
        self.session.step()

    def build_panel(self, column: Column) -> None:
        pass

    def press(self, pointer: Pointer) -> None:
        pass

    def drag(self, pointer: Pointer) -> None:
        pass

    def release(self, pointer: Pointer) -> None:
        """Comes only after this tool's own `press`."""

    def put_down(self) -> None:
        pass

    def draw(self, surface: Surface) -> None:
        """`app.hover` is the pointer while it is over the map."""
