import struct
import zlib
from io import BytesIO

import numpy as np
import png
import pytest
import tifffile
from click.testing import CliRunner
from PIL import Image

from msgl_core.cli import main
from msgl_core.errors import InputError
from msgl_core.images import denoise, read_picture, write_picture

DEEP = np.random.default_rng(0).integers(0, 2**16, (20, 30, 4), np.uint16)
LEVELS = (DEEP >> 8).astype(np.uint8)


def saved(image, kind="PNG", **options):
    image.save(file := BytesIO(), kind, **options)
    return file.getvalue()


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("channels", [1, 3, 4])
@pytest.mark.parametrize("levels", [LEVELS, DEEP], ids=["8 bits", "16 bits"])
def test_a_picture_is_written_and_read_without_loss(tmp_path, levels, channels, suffix):
    write_picture(levels[..., :channels], tmp_path / f"a{suffix}")
    picture = read_picture(tmp_path / f"a{suffix}")
    assert np.array_equal(picture.pixels, levels[..., : min(channels, 3)])
    assert np.array_equal(picture.alpha, levels[..., 3] if channels == 4 else None)


@pytest.mark.parametrize(
    "options", [{"byteorder": ">"}, {"compression": "zlib", "predictor": True}, {"tile": (16, 16)}]
)
@pytest.mark.parametrize("part", [np.s_[..., 0], np.s_[..., :3]], ids=["grey", "colour"])
def test_sixteen_bits_survive_every_kind_of_tiff(options, part):
    tifffile.imwrite(file := BytesIO(), DEEP[part], **options)
    assert np.array_equal(read_picture(file.getvalue()).pixels.squeeze(), DEEP[part])


def test_sixteen_bits_survive_a_grey_png_with_alpha(tmp_path):
    write_picture(DEEP[..., :2], tmp_path / "a.png")
    assert np.array_equal(read_picture(tmp_path / "a.png").layers, DEEP[..., :2])


def test_sixteen_bits_survive_an_interlaced_png():
    writer = png.Writer(30, 20, greyscale=False, bitdepth=16, interlace=True)
    writer.write(file := BytesIO(), DEEP[..., :3].reshape(20, -1))
    assert np.array_equal(read_picture(file.getvalue()).pixels, DEEP[..., :3])


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF"])
def test_a_picture_taken_sideways_is_read_upright(kind):
    stored, exif = np.kron([[0, 255], [0, 0]], np.ones((16, 24))).astype(np.uint8), Image.Exif()
    exif[0x0112] = 6  # turn clockwise
    picture = read_picture(saved(Image.fromarray(stored), kind, exif=exif))
    assert np.allclose(picture.values, np.rot90(stored, -1) / 255, atol=0.02)


def test_a_palettes_transparency_and_cmyk_are_understood():
    indexed = Image.fromarray(np.eye(20, dtype=np.uint8))
    indexed.putpalette([255, 0, 0, 0, 0, 255])
    picture = read_picture(saved(indexed, transparency=1))
    assert picture.values[0, :2].tolist() == [[0, 0, 1, 0], [1, 0, 0, 1]]
    cyan = read_picture(saved(Image.new("CMYK", (20, 20), (255, 0, 0, 0)), "JPEG"))
    assert np.allclose(cyan.values, [0, 1, 1], atol=0.02)


@pytest.mark.parametrize("side", [6_000, 10_000, 60_000])
def test_a_picture_past_the_limit_is_refused_from_its_header(side):
    content = bytearray(saved(Image.new("L", (16, 16))))
    content[16:24] = struct.pack(">II", side, side)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    with pytest.raises(InputError, match="25 megapixels"):
        read_picture(bytes(content))


def test_other_and_damaged_files_are_refused():
    image = Image.fromarray(LEVELS)
    for content, words in (
        (saved(image, "GIF"), "not a PNG"),
        (saved(image)[:900], "cannot be read"),
    ):
        with pytest.raises(InputError, match=words):
            read_picture(content)


def test_the_command_gives_what_the_function_does_at_the_same_depth(tmp_path):
    write_picture(DEEP, source := tmp_path / "noisy.png")
    result = CliRunner().invoke(main, ["denoise", str(source), "--P", "2"])
    assert "noisy-denoised.png" in result.stdout
    written = read_picture(tmp_path / "noisy-denoised.png")
    assert written.pixels.dtype == np.uint16
    assert np.allclose(written.values, denoise(DEEP, P=2), atol=1e-4)


@pytest.mark.parametrize(
    ("out", "words"),
    [
        ("a.png", "is the input file"),
        ("b.jpg", "transparency"),
        ("b.gif", ".png"),
        ("no/b.png", "folder"),
    ],
)
def test_the_command_refuses_a_bad_destination(tmp_path, out, words):
    write_picture(LEVELS, source := tmp_path / "a.png")
    result = CliRunner().invoke(main, ["denoise", str(source), "--out", str(tmp_path / out)])
    assert result.exit_code == 1 and words in result.stderr
    assert list(tmp_path.iterdir()) == [source]


def test_a_file_that_cannot_be_written_is_refused_in_words(tmp_path):
    (folder := tmp_path / "taken.png").mkdir()
    with pytest.raises(InputError, match="cannot be written"):
        write_picture(LEVELS, folder)
