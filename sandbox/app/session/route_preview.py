"""The selection's survey of the map and its route to the target, kept fresh by a thread of their own."""

import time
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from sandbox.app.session.threat import Threat, threat_to
from sandbox.app.session.worker import Worker
from sandbox.content.terrain import Cell
from sandbox.world.survey import Course, Survey

if TYPE_CHECKING:
    from sandbox.app.session.session import Session

REFRESH_TICKS = 4
MAX_DUTY = 0.1
"""The share of a core spent on merely keeping up with the game. Answering the player is not rationed."""
MAX_PUT_OFF = 3
"""Busy frames for which an update may wait."""
_WORKER = Worker()


@dataclass(frozen=True)
class _Answer:
    survey: Survey
    target: Cell | None
    course: Course | None
    threat: Threat | None
    seconds: float


def _work(survey: Survey, target: Cell | None) -> _Answer:
    start = time.perf_counter()
    survey.zeta  # noqa: B018 - computed here, so that drawing finds it ready.
    course = survey.course(target) if target else None
    return _Answer(survey, target, course, threat_to(survey, course) if course else None, time.perf_counter() - start)


class RoutePreview:
    def __init__(self) -> None:
        self.survey: Survey | None = None
        """With nothing selected, the team's own."""
        self.course: Course | None = None
        self.target: Cell | None = None
        """The cell that `course` was sought to."""
        self.threat: Threat | None = None
        self._coming: Future[_Answer] | None = None
        self._surveyed = (-1, -1)
        self._rest_until, self._put_off = 0.0, 0

    def update(self, session: "Session", synchronous: bool) -> None:
        self._put_off = self._put_off + 1 if session.busy and not synchronous and self._put_off < MAX_PUT_OFF else 0
        if self._put_off:
            return
        self._collect(synchronous)
        if self._coming:
            return
        target = session.target if len(session.movers) and session.target else None
        target = target if target and session.terrain.contains(target) else None
        edits, tick = self._surveyed
        passed = session.world.tick - tick
        due = passed >= (1 if synchronous or session.paused else REFRESH_TICKS)
        if (
            self.survey is None
            or edits != session.edits
            or (due and (synchronous or time.perf_counter() > self._rest_until))
        ):
            self._surveyed = session.edits, session.world.tick
            survey = session.world.survey(session.movers, session.settings, session.team)
            self._coming = _WORKER.submit(partial(_work, survey, target), synchronous)
        elif target != self.target:
            self._coming = _WORKER.submit(partial(_work, self.survey, target), synchronous)
        self._collect(synchronous)

    def _collect(self, synchronous: bool) -> None:
        if self._coming and (synchronous or self._coming.done()):
            coming, self._coming = self._coming, None
            answer = coming.result()
            if answer.survey is not self.survey:
                self._rest_until = time.perf_counter() + answer.seconds / MAX_DUTY
            self.survey, self.target, self.course = answer.survey, answer.target, answer.course
            self.threat = answer.threat
