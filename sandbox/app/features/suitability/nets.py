"""Which suitability net is on show, and training one on the map in the background."""

from collections.abc import Sequence

import numpy as np

from sandbox.advisers.suitability.defender import DefenderSettings, inputs_of
from sandbox.advisers.suitability.nets import Net, input_count, load_net, own_net_path, shipped_net, usable_inputs
from sandbox.app.kit import theme
from sandbox.app.session.jobs import Job
from sandbox.app.shell.parts import Part
from sandbox.content.scenario import CommanderSpec, Scenario
from sandbox.lab.suitability.games import Samples
from sandbox.lab.suitability.report import trails_shipped
from sandbox.lab.suitability.training import train_suitability
from sandbox.tactics.arrays import Floats
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.network import Network

LESSON = {"samples": 2000, "nets": 2, "trials": 3}
GROUP_LESSON = {"samples": 1500, "nets": 2}
"""A shorter recipe than the command's, as somebody is waiting."""


def defence_of(scenario: Scenario) -> CommanderSpec | None:
    return next((spec for spec in scenario.commanders if spec.kind.casefold() == "defender"), None)


class Nets(Part):
    _job: Job | None = None
    _subject: object = None
    _defended = False

    def begin(self) -> None:
        scenario = self.session.scenario
        usable, defence = ("group", *usable_inputs(scenario.rules)), defence_of(scenario)
        wanted = inputs_of(DefenderSettings().changed(defence.settings).method, scenario.rules) if defence else ""
        subject = (scenario.terrain, scenario.roster, scenario.flags, usable)
        if subject != self._subject:
            self._subject, self.usable = subject, usable
            self._own: bool | None = None
            self._loaded: dict[tuple[str, bool], Net | str | None] = {}
            self.stop()
            self._suit_overlays(bool(defence))
        if not self.training:
            self.inputs = wanted if wanted in usable else usable[bool(scenario.flags)]

    def _suit_overlays(self, defended: bool) -> None:
        """A game about posts opens with their map in place of influence, and the next game has influence back."""
        if defended != self._defended:
            old, new = ("influence", "suitability") if defended else ("suitability", "influence")
            self.app.overlays, self._defended = (self.app.overlays - {old}) | {new}, defended

    @property
    def training(self) -> bool:
        """True until the result is delivered, so that the old net does not flash back in between."""
        return bool(self._job and not (self._job.cancelled or self._job.error))

    @property
    def trained(self) -> Net | None:
        """The user's own net for this map."""
        found = self._load(own=True)
        return found if isinstance(found, Net) else None

    @property
    def own(self) -> bool:
        """Whether to use the user's own training. Until they choose, it is used unless it did worse when trained."""
        return bool(self.trained and not trails_shipped(self.trained)) if self._own is None else self._own

    def use_own(self, own: bool) -> None:
        self._own = own

    @property
    def net(self) -> Net | None:
        """The one on show. If there is none, `trouble` says why."""
        if self.training:
            return self._pupil
        found = (self.own and self.trained) or self._load(own=False)
        return found if isinstance(found, Net) else None

    @property
    def trouble(self) -> str:
        return " ".join(found for own in (True, False) if isinstance(found := self._load(own), str))

    @property
    def lesson_marks(self) -> Floats | None:
        return self._marks if self.training else None

    def _load(self, own: bool) -> Net | str | None:
        key = self.inputs, own
        if key not in self._loaded:
            try:
                path = own_net_path(self.session.scenario, self.inputs)
                mine = load_net(path, self.inputs) if own and path.exists() else None
                self._loaded[key] = mine if own else shipped_net(self.inputs)
            except SandboxError as error:
                self._loaded[key] = str(error)
        return self._loaded[key]

    def choose(self, inputs: str) -> None:
        if inputs != self.inputs:
            self.stop()
            self.inputs = inputs

    def stop(self) -> None:
        if self._job:
            self._job.cancel()

    def train(self) -> None:
        """Start from a net that knows nothing, and show each better one as the samples come in."""
        scenario, inputs = self.session.scenario, self.inputs
        count, recipe = input_count(inputs), GROUP_LESSON if inputs == "group" else LESSON
        self._pupil = Net(inputs, Network((np.zeros((count + 1, 1)),)), np.zeros((2, count)))
        self._marks, self.kills, self.deaths, self.games = np.zeros((0, 3)), 0, 0, 0
        self.app.overlays = (self.app.overlays - {"influence"}) | {"suitability"}

        def work(job: Job) -> Net:
            def watch(text: str, share: float) -> None:
                job.watch(text, share)
                self.app.jobs.yield_to_frame()

            def show(net: Net | None, games: Sequence[Samples]) -> None:
                job.progress(job.share)
                marks = np.vstack([game.marks for game in games])
                self.kills, self.games = int(marks[:, 2].sum()), len(games)
                self._pupil, self._marks, self.deaths = net or self._pupil, marks, len(marks) - self.kills

            return train_suitability(scenario, jobs=1, watch=watch, pupil=show, inputs=inputs, **recipe)

        def done(net: Net) -> None:
            self._job, self._own, self._loaded[inputs, True] = None, None, net
            if self.own:
                self.app.say("Trained. The overlay now shows the net that was learned on this map.", theme.GOOD)
            else:
                self.app.say("Trained, but the shipped net does better here. Choose Trained here to see yours.")
            net.save(own_net_path(scenario, inputs))

        self._job = self.app.jobs.start("Training on this map", work, done)
