"""Ready-made runs to lecture from. assets/scenes.toml has them, with what each one claims."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from msgl_core.parameters import Parameter, parameters_of, values_of
from msgl_core.paths import ASSETS
from pages.ui.playground.settings import Settings


@dataclass(frozen=True)
class Scene:
    title: str
    words: str
    address: dict[str, Any]
    sliders: list[str] = field(default_factory=list)
    """Those to move. The scene lasts while nothing else changes, the seed and edits aside."""
    claims: list[dict[str, Any]] = field(default_factory=list)

    def is_shown_by(self, settings: Settings) -> bool:
        setup = settings.plain
        names = {"dataset": setup.source.name, "method": setup.method.name}
        values = names | setup.source.options | values_of(setup.method) | values_of(setup.splitter)
        specs = parameters_of(setup.method) | parameters_of(setup.splitter)
        wanted = {name: spec.default for name, spec in specs.items()} | self.address
        return setup.source.kind == "catalogue" and all(
            Parameter.spell(values.get(name)) == Parameter.spell(value)
            for name, value in wanted.items()
            if name not in (*self.sliders, "seed")
        )


@cache
def scenes(folder: Path = ASSETS) -> dict[str, Scene]:
    """In menu order. The first is the first screen."""
    described = tomllib.loads((folder / "scenes.toml").read_text("utf-8"))
    return {name: Scene(**parts) for name, parts in described.items()}


def shown(settings: Settings) -> str | None:
    """The name of the scene that these settings are, if any."""
    return next((name for name, scene in scenes().items() if scene.is_shown_by(settings)), None)
