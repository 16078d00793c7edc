import pytest
from hypothesis import given
from hypothesis import strategies as st

from msgl_core.data import catalogue
from msgl_core.data.splits import Splitter
from msgl_core.experiments.setup import Setup, Source
from msgl_core.methods.registry import METHODS
from msgl_core.parameters import parameters_of
from pages.ui import controls, links, text
from pages.ui.playground.settings import read
from pages.ui.session import UPLOAD, Choices, Visitor
from pages.ui.state import PageState

IRIS = catalogue.load("iris")


def instances(owner):
    def values(spec):
        if spec.choices:
            return st.sampled_from(list(spec.choices))
        numbers = (st.integers if spec.integer else st.floats)(spec.low, spec.high)
        return numbers | st.none() if spec.automatic else numbers

    return st.builds(owner, **{name: values(spec) for name, spec in parameters_of(owner).items()})


@given(st.sampled_from(list(METHODS.values())).flatmap(instances), instances(Splitter))
def test_a_link_gives_the_same_run(method, splitter):
    setup = Setup(IRIS, Source("catalogue", "iris"), method, splitter)
    chosen = Choices(PageState(links.query(setup)))
    assert read(chosen).setup.key == setup.key and not chosen.page.faults()


@pytest.mark.parametrize(
    ("link", "fault"),
    [
        ({"method": "msgl", "P": "99"}, "P must be a whole number from 1 to 12"),
        ({"method": "pgml", "rho": "nan"}, "rho must be"),
        ({"method": "msgl", "rho": "3"}, "'rho' is not a setting"),
        ({"method": "magic"}, "no method 'magic'"),
        ({"dataset": "../pyproject.toml"}, "no dataset called"),
        ({"dataset": "upload-12345678"}, "needs an uploaded table"),
    ],
)
def test_what_is_wrong_with_a_link_is_reported(link, fault):
    read(Choices(page := PageState(link)))
    (reported,) = page.faults()
    assert fault in reported


def test_the_link_to_an_upload_says_nothing_of_it_and_opens_for_its_owner():
    owner = Visitor((IRIS, Source("file", "patients.csv", {"label": "diagnosis"})))
    link = links.query(read(Choices(PageState(), owner)).setup)
    assert not any(word in str(link) for word in ("patients", "diagnosis", "iris"))
    assert Choices(PageState(link), owner).dataset == UPLOAD


@pytest.mark.parametrize("owner", [*METHODS.values(), Splitter, catalogue.Size])
def test_every_slider_stop_is_valid_and_has_its_own_label(owner):
    for spec in parameters_of(owner).values():
        if not spec.choices and spec.name != "seed":
            stops = controls.stops(spec)
            for value in stops:
                spec.check(value)
            assert len(set(map(text.number, stops))) == len(stops) > 1
