"""The Pictures page's controls and scenes."""

from functools import partial

import streamlit as st

from msgl_core.experiments import archive
from msgl_core.experiments.pictures import TASKS, Noise, PictureSetup
from msgl_core.images.files import FORMATS
from msgl_core.images.picture import MOST_PIXELS
from msgl_core.images.samples import FOLDER
from msgl_core.parameters import Parameter
from msgl_core.plots.pixels.denoising import PREVIEW_SIDE
from pages.ui import controls
from pages.ui.binding import bound, segmented, select
from pages.ui.pictures import choices
from pages.ui.playground.scenes import Scene
from pages.ui.playground.scenes import scenes as scenes_in
from pages.ui.state import PageState


def scenes() -> dict[str, Scene]:
    return scenes_in(FOLDER)


def shown_scene(page: PageState) -> str | None:
    """A scene lasts while only its own controls change."""
    for name, scene in scenes().items():
        fixed = {*page.address, *scene.address} - {*scene.sliders, "present"}
        if all(page.address.get(key) == Parameter.spell(scene.address.get(key)) for key in fixed):
            return name
    return None


def show(page: PageState, setup: PictureSetup) -> None:
    scene = bound("pictures scene", shown_scene(page), lambda name: page.go(scenes()[name].address))
    titles = {name: each.title for name, each in scenes().items()}
    select("Scene", titles, placeholder="Choose a scene", **scene)
    task = bound("pictures task", setup.task, partial(choices.choose_task, page))
    tasks = {name: name.capitalize() for name in TASKS}
    segmented("Task", tasks, label_visibility="collapsed", width="stretch", **task)
    name = choices.picture_name(page)
    picture = bound("pictures picture", name, partial(choices.choose_picture, page))
    select("Picture", choices.menu(), **picture)
    with st.container(key="another-file"):
        st.file_uploader(
            "Your picture, or a saved run",
            help=f"PNG, JPEG or TIFF, of up to {MOST_PIXELS / 1e6:g} megapixels.",
            type=[*FORMATS, archive.SUFFIX],
            key=choices.FILE,
            on_change=choices.take_file,
            args=(page,),
        )
    controls.parameters(type(setup.method))
    controls.parameters(Noise)
    if setup.task == "denoise" and max(setup.original.shape) > PREVIEW_SIDE:
        controls.parameters(choices.Look)
