"""Reads and writes PNG, JPEG and TIFF."""

import sys
import warnings
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageFile, ImageOps

from msgl_core.arrays import Array
from msgl_core.data.writing import write_file
from msgl_core.errors import InputError
from msgl_core.images.picture import MOST_PIXELS, Picture, check_size, quantised

FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".tif": "TIFF", ".tiff": "TIFF"}
DEEP = ("RGB;16", "RGBA;16", "RGBX;16", "LA;16")
OTHER_BYTE = {"B": "L", "L": "B", "N": "B" if sys.byteorder == "little" else "L"}


def read_picture(source: str | Path | bytes) -> Picture:
    """Upright, with its alpha and bit depth. A picture that is too large is refused undecoded."""
    try:
        with _opened(source) as image:
            check_size(image.height, image.width)
            # A palette's profile is an RGB one, but those of CMYK and Lab do not describe RGB.
            profile = None if image.mode in ("CMYK", "LAB") else image.info.get("icc_profile")
            layout = _arguments(image.tile[0])[0]
            levels = _full_depth(source, layout) if layout.startswith(DEEP) else _levels(image)
    except InputError:
        raise
    except Image.DecompressionBombError, Image.DecompressionBombWarning:
        raise InputError(f"A picture may have at most {MOST_PIXELS / 1e6:g} megapixels.") from None
    except Image.UnidentifiedImageError:
        raise InputError(
            "This is not a PNG, JPEG or TIFF picture of a kind that can be read."
        ) from None
    except (OSError, SyntaxError, ValueError) as fault:
        raise InputError(f"This picture cannot be read: {fault}") from None
    picture = Picture.of(levels)
    return Picture(picture.pixels, picture.alpha, profile)


def write_picture(picture: ArrayLike | Picture, path: str | Path) -> None:
    """In the format that the suffix names."""
    write_file(path, encoded(Picture.of(picture), Path(path).suffix))


def format_for(picture: Picture, suffix: str) -> str:
    if (name := FORMATS.get(suffix.lower())) is None:
        raise InputError(f"A picture's file must end in one of {', '.join(FORMATS)}.")
    if name == "JPEG" and (picture.alpha is not None or picture.pixels.dtype == np.uint16):
        raise InputError("JPEG cannot hold this picture's transparency or 16 bits. Choose PNG.")
    return name


def encoded(picture: Picture, suffix: str = ".png") -> bytes:
    """Levels keep their depth. Floats get 16 bits, or 8 in a JPEG."""
    name, file = format_for(picture, suffix), BytesIO()
    levels = picture.layers
    if levels.dtype.kind == "f":
        levels = quantised(levels, np.dtype(np.uint8 if name == "JPEG" else np.uint16))
    rows, columns, channels = levels.shape
    if levels.dtype == np.uint8 or channels == 1:
        options = {"JPEG": {"quality": 95, "subsampling": 0}, "PNG": {"compress_level": 3}}
        image = Image.fromarray(levels[..., 0] if channels == 1 else levels)
        image.save(file, name, icc_profile=picture.profile, **options.get(name, {}))
    elif name == "TIFF":  # Pillow writes 16 bits only for plain grey
        import tifffile

        kind = "rgb" if channels > 2 else "minisblack"
        extra = None if picture.alpha is None else ["unassalpha"]
        tifffile.imwrite(
            file, levels, photometric=kind, extrasamples=extra, iccprofile=picture.profile
        )
    else:
        import png

        layout = {"greyscale": channels < 3, "alpha": picture.alpha is not None}
        writer = png.Writer(columns, rows, bitdepth=16, compression=3, **layout)
        writer.write_packed(file, (row.astype(">u2").tobytes() for row in levels))
    return file.getvalue()


def _opened(source: str | Path | bytes) -> ImageFile.ImageFile:
    with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
        file = BytesIO(source) if isinstance(source, bytes) else source
        return Image.open(file, formats=sorted(set(FORMATS.values())))


def _levels(image: Image.Image) -> Array:
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode == "F":
        return np.asarray(image)
    if image.mode.startswith("I"):
        levels = np.asarray(image)
        if levels.min() < 0 or levels.max() > np.iinfo(np.uint16).max:
            raise InputError("This picture has signed or 32-bit levels. Save it with 16 bits.")
        return levels.astype(np.uint16)
    mode = "L" if Image.getmodebase(image.mode) == "L" else "RGB"
    return np.asarray(image.convert(mode + "A" if image.has_transparency_data else mode))


def _full_depth(source: str | Path | bytes, layout: str) -> Array:
    """Of 16 bits in several channels, Pillow keeps the high bytes. Another layout gives the low."""
    if layout == "LA;16B":
        return np.ascontiguousarray(_decoded_as(source, "RGBA")).view(">u2").astype(np.uint16)
    high = _decoded_as(source, layout).astype(np.uint16)
    return high << 8 | _decoded_as(source, layout[:-1] + OTHER_BYTE[layout[-1]])


def _decoded_as(source: str | Path | bytes, layout: str) -> Array:
    with _opened(source) as image:
        image.tile = [tile._replace(args=(layout, *_arguments(tile)[1:])) for tile in image.tile]
        return _levels(image)


def _arguments(tile: Any) -> tuple[Any, ...]:
    """Its decoder's. The first is the layout of the bytes."""
    return tile.args if isinstance(tile.args, tuple) else (tile.args,)
