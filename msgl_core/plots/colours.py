"""Colours that mean the same on every page, stay apart for colour-blind eyes, and suit both themes.

They are Okabe and Ito's, with grey in place of black, then Paul Tol's for longer lists.
"""

from msgl_core.methods.registry import METHODS

BLUE, ORANGE, GREEN, PINK = "#1F86C8", "#E69F00", "#009E73", "#CC79A7"
SKY, OLIVE, GREY = "#56B4E9", "#999933", "#8A8F98"
VIOLET, MAGENTA, RED, BROWN = "#7F5FE0", "#D6409F", "#E5484D", "#A5763A"
INK = "#23272F"
"""The player draws this in the theme's text colour."""

# Blue, orange and green belong to the classes, so what a method does has colours of its own.
LEARNED, EIGENVALUE, BOUND, START, MISTAKE = VIOLET, INK, RED, GREY, RED
PINS = (BROWN, MAGENTA, "#12A5B8")
CYCLE = (BLUE, ORANGE, GREEN, PINK, SKY, OLIVE, "#AA4499", "#44AA99", "#CC6677", "#8C6D4F")

NEGATIVE, POSITIVE = BROWN, VIOLET
SIGNED = [[0, NEGATIVE], [0.5, "rgba(138,143,152,0.1)"], [1, POSITIVE]]
DIVERGING = [[0, ORANGE], [0.5, "rgba(138,143,152,0.1)"], [1, BLUE]]
"""From the second class to the first."""
SEQUENTIAL = [[0, "rgba(138,143,152,0.06)"], [1, "rgba(127,95,224,0.75)"]]
NUMBERS = ("#5B3794", "#3B6FA8", "#21A0A0", "#6CCB5F", "#F2D51F")
"""Low to high, after viridis, with ends that show on both themes."""


def nth(index: int) -> str:
    """The colour of a class, or of any other member of a list."""
    return CYCLE[index % len(CYCLE)]


def of_method(name: str) -> str:
    return nth(list(METHODS).index(name))


def channels(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))


def faint(colour: str, opacity: float) -> str:
    return "rgba({},{},{},{})".format(*channels(colour), opacity)


def scale(stops: tuple[str, ...]) -> list[list[float | str]]:
    """Evenly spaced colours, as Plotly takes them."""
    return [[place / (len(stops) - 1), colour] for place, colour in enumerate(stops)]
