"""`msgl denoise`: remove the noise from a picture."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np

from msgl_core.cli.method_options import configured, parameter_options
from msgl_core.cli.sections import SectionedCommand
from msgl_core.data.writing import check_writable
from msgl_core.images.denoising import Denoiser, Denoising
from msgl_core.images.files import format_for, read_picture, write_picture
from msgl_core.parameters import parameters_of
from msgl_core.threads import one_blas_thread


@click.command("denoise", cls=SectionedCommand)
@click.argument("source", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="A PNG, JPEG or TIFF file.  [default: SOURCE's name, with -denoised]",
)
@parameter_options(parameters_of(Denoiser).values())
@one_blas_thread()
def command(source: Path, out: Path | None, **flags: Any) -> None:
    """Denoise SOURCE, a PNG, JPEG or TIFF picture. Its alpha and bit depth are kept."""
    denoiser, picture = configured(Denoiser, flags), read_picture(source)
    out = out or source.with_stem(f"{source.stem}-denoised")
    format_for(picture, out.suffix)
    check_writable(out, [source])
    problem = Denoising(picture, denoiser.noise)
    step, pixels = denoiser.steps(problem)[-1], np.empty_like(picture.pixels)
    with click.progressbar(length=100, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        for share in problem.whole(step, pixels):
            bar.update(round(100 * share) - bar.pos)
    write_picture(replace(picture, pixels=pixels), out)
    click.echo(f"Wrote {out}. {problem.summary(step)}")
