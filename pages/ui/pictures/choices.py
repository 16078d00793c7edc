"""What the Pictures page's address names, and the changes that clicks and uploads make to it."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from msgl_core.errors import InputError
from msgl_core.experiments import archive, pictures
from msgl_core.experiments.pictures import TASKS, Noise, PictureSetup
from msgl_core.experiments.study import off_default
from msgl_core.images.files import read_picture
from msgl_core.images.picture import Picture, Window
from msgl_core.images.samples import samples
from msgl_core.images.strokes import Stroke
from msgl_core.parameters import parameter, parameters_of
from msgl_core.plots.pixels.denoising import preview
from pages.ui import session, sharing
from pages.ui.binding import widget_value
from pages.ui.state import PageState

UPLOAD, FILE = "picture upload", "picture-file"
MOST_CORNERS = 600
"""Of all strokes together, so that a link stays within what servers take."""


@dataclass(frozen=True, kw_only=True)
class Look:
    across: int = parameter(50, "Across (%)", "Where the part shown is.", high=100, integer=True)
    down: int = parameter(50, "Down (%)", "Where the part shown is.", high=100, integer=True)


@dataclass(frozen=True)
class Upload:
    name: str
    picture: Picture

    @property
    def fingerprint(self) -> str:
        return session.UPLOAD_PREFIX + self.picture.digest[:8]


def menu() -> dict[str, str]:
    """The title of each picture on offer, by its name in an address."""
    upload = st.session_state.get(UPLOAD)
    own = {upload.fingerprint: f"Yours: {upload.name}"} if upload else {}
    return own | {name: sample.title for name, sample in samples().items()}


def picture_name(page: PageState) -> str:
    def parse(name: str) -> str:
        if name in menu():
            return name
        if name.startswith(session.UPLOAD_PREFIX):
            raise InputError(
                "It needs an uploaded picture, which lasts only until its tab is reloaded or "
                "closed. Upload that picture again, and these settings will apply to it."
            )
        raise InputError(f"There is no picture called {name!r} here.")

    return page.read("picture", parse, next(iter(menu())))


def setup(page: PageState) -> PictureSetup:
    name, task = picture_name(page), page.choice("task", list(TASKS))
    sample = samples().get(name)
    source = sample or st.session_state[UPLOAD]
    strokes = []
    if task == "segment":
        given = [Stroke.parse(text) for text in sample.strokes] if sample else []
        strokes = page.several("stroke", Stroke.parse, given)
    method, noise = page.make(TASKS[task]), page.make(Noise)
    return PictureSetup(source.name, source.picture, method, noise, tuple(strokes))


def window(page: PageState, shown: PictureSetup) -> Window:
    look = page.make(Look)
    return preview(shown.original.shape, look.down / 100, look.across / 100)


def choose_picture(page: PageState, name: str) -> None:
    page.drop("stroke", *parameters_of(Look))
    page.update(picture=name)


def choose_task(page: PageState, task: str) -> None:
    """The tasks' parameters share their names, but not their meanings."""
    name = picture_name(page)
    added = {"added": 25} if task == "denoise" and name in samples() else {}
    strokes = {"stroke": page.address["stroke"]} if "stroke" in page.address else {}
    page.go({"task": task, "picture": name} | added | strokes)


@sharing.may_refuse()
def take_edit(page: PageState, edit: dict[str, Any]) -> None:
    """`edit` comes from assets/player/pixels.js."""
    shown = setup(page)
    if edit["kind"] == "look":
        (x, y), (rows, columns) = edit["pixel"], shown.original.shape
        page.update(across=round(100 * x / columns), down=round(100 * y / rows))
        return
    earlier = st.session_state.setdefault("earlier strokes", {}).setdefault(shown.name, [])
    strokes = list(shown.strokes)
    if edit["kind"] == "undo":
        strokes = earlier.pop() if earlier else strokes[:-1]
    elif edit["kind"] == "clear":
        earlier.append(strokes)
        strokes = []
    else:
        drawn = Stroke.through(edit["region"], edit["points"], shown.original.shape)
        if sum(len(stroke.points) for stroke in [*strokes, drawn]) > MOST_CORNERS:
            raise InputError("There is no room for another stroke. Undo one, or Clear.")
        earlier.append(strokes)
        strokes = [*strokes, drawn]
    page.update(stroke=list(map(str, strokes)))


@sharing.may_refuse()
def take_file(page: PageState) -> None:
    """A picture, or a saved run."""
    if (file := widget_value(FILE)) is None:
        return
    if file.name.lower().endswith(archive.SUFFIX):
        saved = pictures.unpack(file.getvalue(), file.name)
        upload = st.session_state[UPLOAD] = Upload(saved.name, saved.original)
        strokes = {"stroke": list(map(str, saved.strokes))} if saved.strokes else {}
        page.go({"task": saved.task, "picture": upload.fingerprint} | changed(saved) | strokes)
        return
    upload = st.session_state[UPLOAD] = Upload(file.name, read_picture(file.getvalue()))
    if page.address.get("picture") == upload.fingerprint:
        page.update()  # it is the one that the link named
    else:
        page.go({"task": page.choice("task", list(TASKS)), "picture": upload.fingerprint})


def changed(shown: PictureSetup) -> dict[str, Any]:
    """The settings that are off their defaults."""
    return off_default(shown.noise) | off_default(shown.method)
