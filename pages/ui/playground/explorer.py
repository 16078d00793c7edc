"""A slider's curves, and previews of the run along it, made in the server's spare time."""

import secrets
import threading
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from time import thread_time
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import orjson
import streamlit as st

from msgl_core.arrays import digest
from msgl_core.errors import Failure
from msgl_core.experiments.parallel.task import TaskCache
from msgl_core.experiments.recording import Recording
from msgl_core.experiments.setup import Setup
from msgl_core.experiments.survey import Survey
from msgl_core.memo import Memo
from msgl_core.parameters import Parameter
from msgl_core.plots.reel import to_json
from msgl_core.plots.run import Run
from msgl_core.problem import Problem
from pages.ui import session, slider
from pages.ui.jobs import POOL
from pages.ui.playground.settings import Settings
from pages.ui.server.internals import current_tab

MOST_ROWS, MOST_FEATURES = 1_000, 64
SLICE_SECONDS = 0.05
QUIET_SECONDS = 0.4
"""What nobody is waiting for is made only when no run has been asked for in this time."""
PREVIEW_SECONDS, SURVEY_SECONDS = 1.5, 8.0
"""Of CPU time, past which a slider goes without."""
KEPT_EXPLORERS, KEPT_PREVIEWS = 60, 150

EXPLORERS: WeakValueDictionary[str, Explorer] = WeakValueDictionary()
_public: deque[Explorer] = deque(maxlen=KEPT_EXPLORERS)
_previews = Memo()
_turn, _cache, _secret = threading.Lock(), TaskCache(), secrets.token_hex()


class Busy(Exception):
    """The server has work that somebody is waiting for."""


class Explorer:
    def __init__(self, settings: Settings, spec: Parameter, stops: list[float]) -> None:
        self._spec, self._setup_at = spec, partial(_setup_at, settings, spec.name)
        self._survey = Survey(spec, stops, self._setup_at)
        self._surveying, self._has_ended = self._survey.work(_problems), False
        self._seconds, self._previews_are_slow = 0.0, False
        self._target = settings.plain.dataset.target
        self._is_public = settings.plain.source.kind == "catalogue"

    def curves(self) -> dict[str, Any] | None:
        """Each call takes the survey a little further."""
        if not self._has_ended and self._seconds < SURVEY_SECONDS:
            with _spare_time(QUIET_SECONDS):
                began = thread_time()
                self._has_ended = _advance(self._surveying, SLICE_SECONDS)
                self._seconds += thread_time() - began
        if not self._has_ended:
            return {"unfinished": True} if self._seconds < SURVEY_SECONDS else None
        return self._drawing() if any(self._survey.trials.values()) else None

    def preview(self, text: str, urgent: bool) -> orjson.Fragment | None:
        """The end of the run at this value, as the player takes it."""
        if self._is_public:
            make = partial(self._preview, text, urgent)
            return _previews(("preview", self, text), make, KEPT_PREVIEWS)
        return self._preview(text, urgent)

    def _preview(self, text: str, urgent: bool) -> orjson.Fragment | None:
        if self._previews_are_slow:
            return None
        with _spare_time(0 if urgent else QUIET_SECONDS):
            try:
                run = Run(Recording(self._setup_at(self._spec.parse(text)), ends_only=True))
                self._previews_are_slow = not _advance(run.work(_problems()), PREVIEW_SECONDS)
            except Exception as exception:
                Failure.of(exception).log()
                return None
        if self._previews_are_slow:
            return None
        status = {"state": "done", "text": run.verdict, "notes": run.recording.notes}
        return orjson.Fragment(to_json(run.contents() | {"status": status}))

    def _drawing(self) -> dict[str, Any]:
        survey, values = self._survey, self._survey.stops()
        trials = [trial for value in values if (trial := survey.trials[value])]
        ((measure, _),) = Counter(trial.measure for trial in trials).most_common(1)
        stops = [
            slider.stop(value)
            | {
                "error": trial.error,
                "objective": trial.objective if trial.measure == measure else None,
                "zone": None if following is None else survey.zone(value, following),
            }
            for value, following, trial in zip(values, [*values[1:], None], trials, strict=True)
        ]
        errors = [trial.error for trial in trials if np.isfinite(trial.error)]
        ends = dict.fromkeys(f"{end(errors):.3g}" for end in (min, max) if errors)
        span = f"{self._target.error_name} {'–'.join(ends)}{self._target.unit}" if errors else ""
        return {"stops": stops, "errors": span, "bound": survey.is_bound}


def address(settings: Settings, spec: Parameter, stops: list[float]) -> str:
    """Where the browser asks about one slider; empty if the data is too large to explore.

    It stays the same as that slider moves, and up to the hyphen as others do.
    Visitors share what is found on catalogue data.
    """
    setup = settings.plain
    rows, features = setup.dataset.features.shape
    if rows > MOST_ROWS or features > MOST_FEATURES or len(stops) < 2:
        return ""
    if session.has_long_steps(setup.dataset, setup.method):
        return ""
    public = setup.source.kind == "catalogue"
    others = settings.setting(spec.name, spec.default)
    owner = _secret if public else current_tab().id
    subject = digest(_secret, setup.dataset.digest, setup.method.name)[:8]
    token = f"{subject}-{digest(_secret, owner, spec.name, others.plain.key, settings.by_hand())}"
    if (explorer := EXPLORERS.get(token)) is None:
        explorer = EXPLORERS[token] = Explorer(others, spec, stops)
        if public:
            _public.append(explorer)
    st.session_state.setdefault("explorers", {})[spec.name] = explorer
    return f"sliders/{token}"


def _setup_at(settings: Settings, name: str, value: float | None) -> Setup:
    return settings.setting(name, value).setup


def _problems() -> dict[str, Problem]:
    with _cache.of("sliders") as cache:
        return cache("problems", dict)


def _advance(work: Iterator[object], seconds: float) -> bool:
    """Returns whether it ended in that time."""
    deadline = thread_time() + seconds
    return all(thread_time() < deadline for _ in work)


@contextmanager
def _spare_time(quiet_seconds: float) -> Iterator[None]:
    if POOL.is_crowded() or not (POOL.is_idle(quiet_seconds) and _turn.acquire(blocking=False)):
        raise Busy
    try:
        yield
    finally:
        _turn.release()
