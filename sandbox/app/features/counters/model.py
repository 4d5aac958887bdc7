"""The model in use: which one, at which tech level, and loading or training it off the frame loop."""

from collections import deque
from importlib import import_module

from sandbox.advisers.counters import figures, models
from sandbox.advisers.counters.adviser import Counters
from sandbox.app.kit import theme
from sandbox.app.kit.layout import Column
from sandbox.app.session.jobs import Job
from sandbox.app.shell.parts import Part
from sandbox.content.roster import Roster
from sandbox.tactics.arrays import Floats
from sandbox.tactics.errors import SandboxError

TAB = "Counter"
MODEL_TIPS = {
    "paper": "The paper's model. It knows only the damage table",
    "battle": "Fitted to simulated battles. It knows every figure of the roster",
}


class CounterModel(Part):
    roster: Roster | None = None
    _job: Job | None = None
    _judgement = ""
    page = "Answer"
    """The page of the Counter tab."""

    def showing(self, page: str) -> bool:
        return (self.app.tab, self.page) == (TAB, page)

    def begin(self) -> None:
        roster = self.session.world.roster
        self.levels = figures.tech_levels(roster)
        self.level = figures.fitting_level(
            roster, {name for group in self.session.world.groups for name in group.units}
        )
        if roster != self.roster:
            self.roster = roster
            self._judgement = ""
        self.update()

    def update(self) -> None:
        """The model follows the Play tab's choice of Paper or Battle."""
        if self._judgement != (judgement := self.session.settings.judgement):
            self._judgement = judgement
            self._take_up(judgement)

    def choose(self, model: str) -> None:
        self._take_up(model)
        self.need()

    def _take_up(self, model: str) -> None:
        if self._job:
            self._job.cancel()
        self.model, self._job = model, None
        self.counters: Counters | None = None
        self.growing: deque[Floats] = deque(maxlen=1)
        """The lattice, while it is being trained."""
        self.trouble = ""

    def need(self, afresh: bool = False) -> Counters | None:
        """The model, once it is ready. The first call starts to load or train it; `afresh` always trains it."""
        if self._job is None or afresh:
            roster, model, growing = self.session.world.roster, self.model, self.growing
            saved = model in models.MODELS and not afresh and models.find(roster, model)

            def work(job: Job) -> Counters | str:
                import_module("scipy.ndimage")  # Finding enemy groups would otherwise stall a frame to import it.
                try:
                    if afresh:
                        models.train_and_keep(roster, model, job.watch)
                    counters = Counters(roster, model, watch=job.watch, show=lambda mixes: growing.append(mixes.copy()))
                    counters.propose({roster.names[0]: 1})  # So would compiling the objective.
                except SandboxError as error:
                    return str(error)
                return counters

            self._job = self.app.jobs.start("" if saved else f"Training the {model} model", work, self._ready)
        return self.counters

    def _ready(self, result: Counters | str) -> None:
        if isinstance(result, str):
            self.trouble = theme.spoken(result) + "."
        else:
            self.counters = result

    @property
    def status(self) -> str:
        """Why there is no model; empty if there is one, or it has not been asked for."""
        if self.counters or self._job is None:
            return ""
        if self._job.cancelled:
            return "Training was cancelled. Switch Paper and Battle to start again."
        return self.trouble or ("This roster is new, so the model is being trained." if self._job.title else "Loading…")

    def build_staleness(self, column: Column) -> None:
        row = column.when(lambda: self.counters and self.counters.stale).row()
        row.text("This model learned under older rules of battle.", colour=theme.ACCENT)
        row.button(
            "Train again",
            lambda: self.need(afresh=True),
            "Fight its practice battles again. The old model answers meanwhile",
            enabled=lambda: not (self._job and self._job.running),
            width=86,
        )

    def build_models(self, column: Column) -> None:
        """A choice only if a plug-in has added objectives of its own."""
        if models.OBJECTIVES.keys() - MODEL_TIPS.keys():
            tips = {self._judgement: MODEL_TIPS[self._judgement]} | dict.fromkeys(
                models.OBJECTIVES, "From your plug-in"
            )
            column.choice({name: theme.spoken(name) for name in tips}, lambda: self.model, self.choose, tips, across=3)

    def build_levels(self, column: Column) -> None:
        if len(self.levels) > 1:
            names = self.session.world.roster.names
            tips = {
                level: "Choose from: " + ", ".join(theme.spoken(names[kind]).lower() for kind in kinds)
                for level, kinds in self.levels.items()
            }
            labels = {level: f"Tech level {level}" for level in tips}
            column.choice(labels, lambda: self.level, lambda level: setattr(self, "level", level), tips, across=3)
