"""Clicks, keys, drags and swipes on the picture of the graph."""

import re

import numpy as np
from playwright.sync_api import expect

from msgl_core import PGML
from msgl_core.data import catalogue
from tests.browser.driving import MAIN_PANELS, new_run, slide, solved, traces

PICTURE = "document.querySelector('[data-panel=graph]').picture"


def at_rest(page):
    solved(page)
    expect(page.locator('.player .main figure:not([aria-busy="false"])')).to_have_count(0)


def nodes(page):
    return page.evaluate(f"{PICTURE}.nodes")


def unlabelled(page):
    return [node for node, label in enumerate(nodes(page)["given"]) if label is None]


def place_of(page, node):
    box = page.locator("canvas.graph").bounding_box()
    x, y = page.evaluate(f"{PICTURE}.drawing.points[{node}]")
    return box["x"] + x, box["y"] + y


def loneliest(page, candidates):
    """The one that a click or a finger cannot miss."""
    points = np.array(page.evaluate(f"{PICTURE}.drawing.points"))
    gaps = np.linalg.norm(points[candidates, None] - points, axis=2)
    return candidates[np.sort(gaps)[:, 1].argmax()]


def card(page):
    return page.locator(".player .card")


def pixels(page):
    return page.locator("canvas.graph").evaluate("canvas => canvas.toDataURL()")


def point_at(page, panel, marker):
    """Moves the mouse over a marker of the panel's last trace that has any."""
    drawn = page.locator(f'[data-panel="{panel}"] .subplot').last.locator(".trace:has(.point)")
    box = drawn.last.locator(".point").nth(marker).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_a_point_explains_itself_and_its_label_can_be_revealed_flipped_hidden_and_undone(visit):
    page = visit("/?dataset=moons&method=msgl&per_class=2")
    at_rest(page)
    box = page.locator('[data-panel="graph"]').bounding_box()
    assert box["width"] * box["height"] > 1366 * 768 / 5
    for panel in ("graph", *MAIN_PANELS):
        expect(page.locator(f'[data-panel="{panel}"]')).to_be_in_viewport(ratio=1)

    node, address = loneliest(page, unlabelled(page)), page.url
    page.mouse.click(*place_of(page, node))
    expect(card(page)).to_contain_text(re.compile(rf"Row {node + 1} is predicted .* by row \d"))
    named = int(re.search(r"by row (\d+)", card(page).inner_text())[1])
    assert nodes(page)["given"][named - 1] is not None

    truth = nodes(page)["truth"][node]
    for word, label in [
        ("Reveal", truth),
        ("Flip", 1 - truth),
        ("Hide", None),
        ("Undo", 1 - truth),
    ]:
        with new_run(page):
            page.locator('[data-panel="graph"]').get_by_role("button", name=word).click()
        assert nodes(page)["given"][node] == label
    expect(page).not_to_have_url(address)
    page.reload()
    at_rest(page)
    assert nodes(page)["given"][node] == 1 - truth
    assert sum(np.ravel(traces(page, "predictions")[0]["customdata"])) == 300 - 4 - 1


def test_the_keyboard_reaches_rows_and_no_quick_edit_is_lost(visit):
    page = visit("/?dataset=iris&method=no-learning&per_class=1")
    at_rest(page)
    expected = [label is not None for label in nodes(page)["given"]]
    page.locator("canvas.graph").focus()
    for key in ("ArrowUp", "ArrowUp", "ArrowLeft", "ArrowDown", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
        expected[int(re.match(r"Row (\d+)", card(page).inner_text())[1]) - 1] = True
        page.keyboard.press("r")
    assert sum(expected) > 5
    labelled = f"{PICTURE}.nodes.given.map((label) => label !== null)"
    page.wait_for_function(f"(expected) => {labelled}.join() === expected.join()", arg=expected)
    page.keyboard.press("Control+z")
    page.wait_for_function(f"{labelled}.filter(Boolean).length === {sum(expected) - 1}")


def test_an_edit_that_leaves_nothing_to_learn_from_can_be_undone(visit):
    page = visit("/?dataset=moons&method=no-learning&rows=30&per_class=1")
    at_rest(page)
    given = nodes(page)["given"]
    with new_run(page):
        page.mouse.dblclick(*place_of(page, given.index(0)))
    expect(page.locator(".player .status")).to_contain_text("only one class")
    with new_run(page):
        page.get_by_role("button", name="Undo that edit").click()
    at_rest(page)
    assert nodes(page)["given"] == given


def test_painting_adds_points_where_the_brush_went_and_the_eraser_takes_them_away(visit):
    page = visit("/?dataset=moons&method=no-learning&rows=60")
    at_rest(page)
    page.get_by_role("button", name="Paint points").click()
    page.get_by_label("Brush").select_option(index=1)
    box = page.locator("canvas.graph").bounding_box()

    def stroke():
        with new_run(page):
            page.mouse.move(box["x"] + 120, box["y"] + 60)
            page.mouse.down()
            page.mouse.move(box["x"] + 240, box["y"] + 60, steps=8)
            page.mouse.up()
        at_rest(page)

    stroke()
    painted = nodes(page)["truth"][60:]
    assert len(painted) == 9 and set(painted) == {1}
    assert all(abs(place_of(page, 60 + k)[1] - box["y"] - 60) < 40 for k in range(9))
    page.locator("canvas.graph").focus()
    with new_run(page):
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Space")
    assert nodes(page)["total"] == 70
    page.get_by_label("Brush").select_option("eraser")
    stroke()
    assert nodes(page)["total"] < 69

    before = list(zip(*page.evaluate(f"{PICTURE}.places"), strict=True))
    first, second = loneliest(page, list(range(25))), loneliest(page, list(range(25, 50)))
    page.evaluate(  # two dabs, before the first has been answered
        f"""(nodes) => nodes.forEach((node) => {{
            const {{ brush, drawing }} = {PICTURE};
            brush.reach = 1;
            brush.press(drawing.points[node]);
            brush.release();
        }})""",
        [first, second],
    )
    page.wait_for_function(f"{PICTURE}.nodes.total === {len(before) - 2}")
    after = zip(*page.evaluate(f"{PICTURE}.places"), strict=True)
    assert set(before) - set(after) == {before[first], before[second]}


def test_eigenvectors_confidence_spreading_and_the_graph_of_the_metric(visit):
    page = visit("/?dataset=wine&method=pgml&per_class=10")
    at_rest(page)
    seen = [pixels(page)]
    point_at(page, "spectrum", 1)
    expect(card(page)).to_contain_text("Eigenvector 2 of L")
    (marked,) = (trace for trace in traces(page, "spectrum") if trace.get("meta") == "modes")
    assert float(re.search(r"λ = ([\d.e-]+\d)", card(page).inner_text())[1]) == float(
        f"{marked['y'][1]:.3g}"
    )
    seen.append(pixels(page))
    page.mouse.move(0, 0)
    page.get_by_label("Colour by").select_option("Eigenvector")
    slide(page, "Eigenvector", "End")
    expect(card(page)).to_contain_text("Eigenvector 178 of L")
    page.get_by_label("Colour by").select_option("Confidence")
    seen.append(pixels(page))
    spread = page.get_by_role("button", name="Show the labels spreading")
    assert "reached 17" in spread.evaluate(f"(b) => (b.click(), {PICTURE}.words.textContent)")
    seen.append(pixels(page))
    assert len(set(seen)) == 4
    expect(spread).to_have_attribute("aria-pressed", "false")

    page.get_by_role("button", name="M as a graph").click()
    marks = page.locator('[data-panel="discs"] canvas').last
    blank = marks.evaluate("canvas => canvas.toDataURL()")
    page.locator('[data-feature="6"]').focus()
    weight = traces(page, "weights")[0]["z"][6][6]
    expect(card(page)).to_contain_text(f"flavanoids: its disc has centre {weight:.3g}")
    assert marks.evaluate("canvas => canvas.toDataURL()") != blank
    page.get_by_label("Step", exact=True).focus()
    page.locator('[data-panel="discs"] .stage').hover()
    expect(page.locator(".features g:not(.dim)")).to_have_count(1)


def test_on_a_phone_a_swipe_scrolls_and_a_tap_selects(visit):
    page = visit("/?dataset=iris&method=pgml", width=390, height=800, touch=True)
    solved(page)
    touch = page.context.new_cdp_session(page)
    for panel in ("discs", "graph"):
        stage = page.locator(f'[data-panel="{panel}"] .stage')
        stage.evaluate("stage => stage.scrollIntoView({block: 'center'})")
        expect(page.locator(f'[data-panel="{panel}"]')).to_have_attribute("aria-busy", "false")
        if panel == "graph":
            node = loneliest(page, unlabelled(page))
            page.touchscreen.tap(*place_of(page, node))
            expect(card(page)).to_contain_text(f"Row {node + 1} is predicted")
        box = stage.bounding_box()
        middle = {"x": 200, "y": box["y"] + box["height"] / 2}
        swipe = [{"x": 200 + k, "y": middle["y"] - 15 * k} for k in range(9)]
        for kind, points in [("Start", [middle]), *(("Move", [p]) for p in swipe), ("End", [])]:
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        page.wait_for_function(
            "([stage, top]) => stage.getBoundingClientRect().top < top - 50",
            arg=[stage.element_handle(), box["y"]],
        )
        page.reload()  # which ends the fling
        solved(page)


def test_dropped_requests_do_not_end_a_runs_display(visit):
    page = visit("/?dataset=iris&method=pgml")
    at_rest(page)
    before = traces(page, "discs")
    page.route("**/frames/*", lambda route: route.abort())
    with new_run(page):
        slide(page, "ε ·")
        expect(page.locator(".player .status")).to_contain_text("Trying again")
        page.unroute("**/frames/*")
    assert "Test error" in solved(page) and traces(page, "discs") != before


def test_a_zoom_that_would_hide_the_next_run_is_dropped(visit):
    page = visit("/?dataset=iris&method=pgml")
    at_rest(page)
    plot = page.locator('[data-panel="convergence"] .js-plotly-plot')
    zoomed = page.get_by_role("button", name="Reset the zoom")
    plot.evaluate("plot => Plotly.relayout(plot, {'yaxis.range[0]': 1e5, 'yaxis.range[1]': 2e5})")
    expect(zoomed).to_be_visible()
    with new_run(page):
        slide(page, "ε ·")
    expect(zoomed).to_be_hidden()
    assert plot.evaluate("plot => plot._fullLayout.yaxis.range[0]") < 1e4


def test_a_notebooks_replay_plays_and_explains_with_no_server(visit, tmp_path):
    wine = catalogue.load("wine")
    model = PGML().fit(wine.features, np.where(np.arange(178) % 4, -1, wine.labels))
    (tmp_path / "notebook.html").write_text(model.replay()._repr_html_(), "utf-8")
    page = visit("/notebook.html", url=tmp_path.as_uri())
    inner = page.locator("iframe").element_handle().content_frame()
    at_rest(inner)
    expect(inner.locator('[data-panel="error"] strong')).to_have_text("Answers changed")
    inner.wait_for_function("innerHeight > 720 && innerHeight >= document.body.scrollHeight")
    last = inner.evaluate(f"{PICTURE}.places")
    page.mouse.click(*place_of(inner, loneliest(inner, unlabelled(inner))))
    expect(card(inner)).to_contain_text("Decided most by row")
    expect(card(inner).get_by_role("button")).to_have_count(0)
    inner.get_by_label("Colour by").select_option("Eigenvector")
    inner.get_by_role("slider", name="Step").press("Home")
    expect(card(inner)).to_contain_text("Eigenvector 2 of L at the last step")
    at_rest(inner)
    assert inner.evaluate(f"{PICTURE}.places") != last
