"""What a run on a picture needs in order to be a `Playable`."""

from dataclasses import dataclass, field
from typing import Any

from msgl_core.experiments.pictures import PictureSetup
from msgl_core.methods.step import HistoryRow, Step
from msgl_core.plots.reel import Reel


@dataclass(eq=False)
class PixelRun:
    setup: PictureSetup
    reel: Reel = field(default_factory=Reel)
    rows: list[HistoryRow] = field(default_factory=list)
    last_step: Step | None = None
    """Set when the run has ended with an answer."""
    verdict: str = ""
    notes: tuple[str, ...] = ()

    @property
    def step(self) -> int | None:
        return self.rows[-1].step if self.rows else None

    def contents(self, first_frame: int = 0) -> dict[str, Any]:
        subject = self.setup.original.digest[:8] + self.setup.task
        return self.reel.contents(first_frame) | {"subject": subject, "lastOnly": True}

    def detail(self, name: str, step: int, row: int, problems: object) -> Any:
        return None

    def last_details(self) -> dict[str, dict[str, Any]]:
        return {}
