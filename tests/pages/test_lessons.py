"""The lessons' geometry against independent oracles, and their prose against their figures."""

import re
from functools import cache
from itertools import pairwise, product
from urllib.parse import parse_qsl

import numpy as np
import pytest
from scipy.optimize import linprog, minimize
from sklearn.neighbors import kneighbors_graph

from msgl_core.experiments.recording import Recording
from msgl_core.kernels.polynomial import Polynomial
from msgl_core.metric.gershgorin import align
from msgl_core.metric.losses import Smoothness
from msgl_core.metric.rows import Rows
from pages.ui import session
from pages.ui.lessons import (
    alignment,
    discs,
    few_labels,
    filters,
    frank_wolfe,
    geometry,
    graphs,
    metric,
    polytopes,
    stripes,
)
from pages.ui.lessons.lesson import LIVE_LINE
from pages.ui.lessons.navigation import LESSONS
from pages.ui.playground.settings import read
from pages.ui.state import PageState


def plain_left_ends(matrix):
    return matrix.diagonal() - np.abs(matrix - np.diag(matrix.diagonal())).sum(axis=1)


def weights(features, matrix):
    differences = features[:, None] - features
    return np.exp(-np.einsum("abi,ij,abj->ab", differences, matrix, differences)) - np.eye(
        len(features)
    )


def normalised_laplacian(adjacency):
    roots = np.sqrt(adjacency.sum(axis=1))
    return np.eye(len(roots)) - adjacency / np.outer(roots, roots)


def harmonic(kernel, signs, known):
    scores = signs.astype(float)
    scores[~known] = -np.linalg.solve(
        kernel[~known][:, ~known], kernel[~known][:, known] @ signs[known]
    )
    return scores


def roughness(features, matrix):
    adjacency, signs = weights(features, matrix), 1 - 2 * stripes.CLASSES
    return signs @ (np.diag(adjacency.sum(axis=1)) - adjacency) @ signs


def area(corners):
    x, y = corners.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


def trace(figure, name):
    found = next(t for t in figure.data + figure.moving if t.get("name") == name)
    return np.column_stack([found["x"], found["y"]])


def assert_sound(film):
    """NaN only ever lifts the pen between the pieces of a line, and no text shows one."""
    for label, figures in film.items():
        assert not re.search(r"\b(nan|inf)\b", label)
        for drawn in (t for figure in figures for t in figure.data + figure.moving):
            points = np.array([drawn["x"], drawn["y"]])
            pen_up = np.isnan(points).all(axis=0) & (drawn["mode"] == "lines")
            assert np.isfinite(points[:, ~pen_up]).all()
            shades = drawn.get("marker", {}).get("color")
            assert not isinstance(shades, np.ndarray) or np.isfinite(shades).all()


def test_cutting_a_polygon_agrees_with_linear_programming():
    random, empty = np.random.default_rng(0), 0
    for _ in range(40):
        walls, room, cost = (
            random.normal(size=(5, 2)),
            random.normal(0.4, 0.6, 5),
            random.normal(size=2),
        )
        corners = geometry.cut(geometry.rectangle(-np.ones(2), np.ones(2)), walls, room)
        best = linprog(cost, walls, room, bounds=(-1, 1))
        assert best.success == bool(len(corners))
        assert not best.success or (corners @ cost).min() == pytest.approx(best.fun)
        empty += not best.success
    assert 0 < empty < 40


class TestGraphs:
    labelled = np.isin(graphs.NUMBERS, graphs.FIRST_LABELS)

    def test_k_makes_the_pieces_and_crossings_that_the_prose_says(self):
        assert_sound(film := graphs.join_frames())
        counts = [[*map(int, re.findall(r"\d+", label))] for label in film]
        assert counts[0][1] > 6 and counts[2] == [3, 2, 0] and counts[9][2] > 0
        near = kneighbors_graph(graphs.POINTS, 5).toarray()
        assert np.array_equal(graphs.adjacency(5), near + near.T > 0)

    def test_the_rounds_settle_at_the_smoothest_scores(self):
        edges = graphs.adjacency(10)
        limit = harmonic(np.diag(edges.sum(axis=1)) - edges, graphs.SIGNS, self.labelled)
        assert graphs.rounds(self.labelled, 10)[-1] == pytest.approx(limit, abs=1e-3)

    def test_spreading_beats_the_nearest_label_until_k_is_too_large(self):
        named = int(re.search(r"Point (\d+) is nearer", graphs.LESSON.prose)[1]) - 1
        nearest = np.linalg.norm(graphs.POINTS[self.labelled] - graphs.POINTS[named], axis=1)
        assert graphs.SIGNS[self.labelled][nearest.argmin()] != graphs.SIGNS[named]
        assert "**0 of 34** wrong. " in graphs.flow_frames(graphs.FIRST_LABELS, 3)[1]
        assert "**0 of" not in graphs.flow_frames(graphs.FIRST_LABELS, 10)[1]
        assert "no label reaches" in graphs.flow_frames(graphs.FIRST_LABELS, 1)[1]
        for known in [], [7], graphs.NUMBERS:
            assert_sound(graphs.flow_frames(known, 2)[0])


class TestFewLabels:
    def test_the_harmonic_scores_flatten_at_the_mean_of_the_labels_by_degree(self):
        small, large = (few_labels.scores(size, 1)["Harmonic"][2:] for size in (30, 1000))
        one, other = few_labels.graph(1000).root_degrees[:2] ** 2
        assert large.std() < small.std() / 2
        assert np.median(large) == pytest.approx((one - other) / (one + other), abs=0.08)
        assert few_labels.error(1000, 1, "Harmonic") > 45 > 15 > few_labels.error(30, 1, "Harmonic")

    def test_poisson_scores_solve_the_stated_equation_and_have_the_same_shape(self):
        edges, scores = few_labels.graph(1000).weights, few_labels.scores(1000, 1)
        degrees, u = edges.sum(axis=1), scores["Poisson"]
        assert degrees * u - edges @ u == pytest.approx([1, -1] + [0] * 998, abs=1e-3)
        assert degrees @ u == pytest.approx(0, abs=1e-6)
        assert np.corrcoef(u, scores["Harmonic"])[0, 1] > 0.999
        assert few_labels.error(1000, 1, "Poisson") < 10
        assert abs(np.subtract(*(few_labels.error(1000, 50, m) for m in few_labels.METHODS))) < 2


SOLUTIONS = {  # controls that do a lesson's task, then the changes to them that do not
    "graphs": ({"k": 6, "flow labels": [3, 18, 21, 36]}, {"k": 3}, {"flow labels": [3, 21]}),
    "discs": (
        dict(zip(discs.KEYS, (2, -1, -0.5, 5, -1, 1.5), strict=True)),
        {"entry-22": 8},
        {"entry-22": 0},
    ),
    "alignment": ({"negative 01": 1, "negative 02": 1, "negative 12": 0}, {"negative 02": 0}),
    "polytopes": ({"tilt": 130, "signed": True}, {"signed": False}, {"tilt": 20}),
    "metric": ({"spread labels": [6, 18], "metric": metric.LEARNED}, {"spread labels": [2, 23]}),
    "filters": ({"beta-1": 2, "beta-2": 0, "beta-3": -0.2, "shift": 1e-8}, {"beta-3": -4}),
    "frank-wolfe": ({"bound": 7}, {"bound": 5}, {"bound": 10}),
    "few-labels": ({"labels": 3}, {"labels": 2}, {"labels": 50}),
}


def worked_answers():
    """Each lesson's first exercise, by the library's own mathematics."""
    chain = np.diag([1.0, 2, 2, 1]) - np.eye(4, k=1) - np.eye(4, k=-1)
    ends = np.array([True, False, False, True])
    return {
        "graphs": harmonic(chain, np.array([1, 0, 0, -1]), ends)[1],
        "discs": plain_left_ends(np.array([[0, 0, 0], [-1, 4, 2], [0, 0, 0]]))[1],
        "alignment": np.linalg.eigvalsh([[2, -2], [-2, 5]])[0],
        "polytopes": np.interp(0.5, *np.unique(np.abs(polytopes.polytope()), axis=0).T),
        "metric": weights(np.array([[0, 0], [0.5, 3]]), np.diag([2, 0]))[0, 1],
        "filters": Polynomial(np.array([2, -1]), 0.1).response(1.5),
        "frank-wolfe": 12 - 1.5,
        "few-labels": np.average([1, -1], weights=[30, 10]),
    }


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_each_exercise_takes_its_solution_and_no_other(lesson):
    number, choice, task = lesson.exercises
    typed = f"{worked_answers()[lesson.name]:.2f}"
    assert number.is_right(typed) and number.is_right(typed.replace(".", ",") + " / 1")
    assert not any(map(number.is_right, ["", "nan", "1/0", "-" + typed, "a third"]))
    assert choice.is_right(choice.right) and not any(map(choice.is_right, [None, *choice.wrong]))
    solution, *changes = SOLUTIONS[lesson.name]
    assert task.is_right(solution)
    assert not any(task.is_right(solution | change) for change in changes)


class TestDiscs:
    @pytest.mark.parametrize(
        ("upper", "words"),
        [
            (discs.EXAMPLES["Heavy diagonal"], "discs prove"),
            (discs.EXAMPLES["False alarm"], r"cannot show.* −1\.00 .* 0\.50"),
            (discs.EXAMPLES["Indefinite"], "not positive definite"),
            ((0,) * 6, "not positive definite"),
            ((2, -1, -1, 2, -1, 2), r"not positive definite.* 0\.00 .* 0\.00"),
            ((-20,) * 6, "not positive definite"),
        ],
    )
    def test_verdict(self, upper, words):
        matrix = discs.symmetric(upper)
        assert re.search(words, discs.verdict(matrix))
        assert_sound(discs.frames(matrix))

    def test_every_drawn_eigenvalue_is_in_a_drawn_disc(self):
        for upper in np.random.default_rng(0).uniform(-9, 9, (10, 6)):
            for (figure,) in discs.frames(discs.symmetric(upper)).values():
                rims = trace(figure, "discs")[:, 0].reshape(3, -1)
                low, high = np.nanmin(rims, axis=1) - 1e-5, np.nanmax(rims, axis=1) + 1e-5
                values = trace(figure, "eigenvalues")[:, :1]
                assert ((low <= values) & (values <= high)).any(axis=1).all()


class TestAlignment:
    def test_left_ends_meet_while_the_eigenvalues_stay(self):
        values, vectors = np.linalg.eigh(matrix := alignment.REJECTED)
        scaled = [alignment.scaled(matrix, vector) for _, vector in alignment.scalings(matrix)]
        for similar in scaled:
            assert np.sort(np.linalg.eigvals(similar)) == pytest.approx(values)
        scalers = np.diag(1 / vectors[:, 0])
        assert scaled[0] == pytest.approx(matrix)
        assert scaled[-1] == pytest.approx(scalers @ matrix @ np.linalg.inv(scalers))
        assert plain_left_ends(scaled[-1]) == pytest.approx([0.5] * 3)
        assert list(plain_left_ends(matrix) < 0.5) == [True, False, False]  # only disc 1 shrinks

    @pytest.mark.parametrize("negative", list(product([False, True], repeat=3)))
    def test_no_scaling_proves_the_unbalanced_triangle_definite(self, negative):
        matrix = alignment.triangle(negative)
        *_, (_, vector) = alignment.scalings(matrix)

        def lowest_end(logarithms):
            return plain_left_ends(alignment.scaled(matrix, np.exp(logarithms))).min()

        searched = minimize(lambda x: -lowest_end(x), np.zeros(3), method="Nelder-Mead")
        assert lowest_end(np.log(vector)) == pytest.approx(-0.5)
        assert -searched.fun == pytest.approx(-0.5, abs=0.01)
        smallest = np.linalg.eigvalsh(matrix)[0]
        assert smallest > 0 if sum(negative) % 2 else smallest == pytest.approx(-0.5)


class TestPolytopes:
    def test_the_prose_gives_the_share_of_the_drawn_circle_that_the_drawn_square_covers(self):
        stated = int(re.search(r"(\d+) % of the circle", polytopes.LESSON.prose)[1])
        figure, _ = next(iter(polytopes.tour_frames(0.9).values()))
        share = area(trace(figure, "plain discs")) / area(trace(figure, "PD cone"))
        assert stated == round(100 * share)

    @pytest.mark.parametrize("radius", [0.05, 0.5, 0.95])
    def test_the_aligned_polytope_holds_m_and_reaches_the_wall_from_inside(self, radius):
        assert_sound(film := polytopes.tour_frames(radius))
        for label, (figure, _) in film.items():
            (point,) = trace(figure, "M").astype(float)
            matrix = polytopes.matrix_at(point)
            corners = polytopes.polytope(align(matrix))
            assert trace(figure, "aligned")[:-1] == pytest.approx(corners, abs=1e-4)
            assert min(np.linalg.eigvalsh(polytopes.matrix_at(c))[0] for c in corners) > 0
            beyond = polytopes.IDENTITY + (point - polytopes.IDENTITY) / radius
            assert np.linalg.norm(corners - beyond, axis=1).min() < 1e-3
            mixture = np.vstack([corners.T, np.ones(len(corners))])
            assert linprog(np.zeros(len(corners)), A_eq=mixture, b_eq=[*point, 1]).success
            assert area(corners) <= area(polytopes.polytope())
            assert ("accept" in label) == (plain_left_ends(matrix).min() > 0)

    @pytest.mark.parametrize("tilt", [10, 20, 50, 80, 90, 130, 170])
    def test_descent_stays_definite_and_ends_where_the_prose_says(self, tilt):
        features = stripes.points(tilt)
        for signed in (False, True):
            film, verdict = polytopes.descent_frames(tilt, signed)
            assert_sound(film)
            visited = [polytopes.matrix_at(trace(f, "M")[0]) for f, _ in film.values()]
            values = [roughness(features, matrix) for matrix in visited]
            assert all(np.linalg.eigvalsh(matrix)[0] > 0 for matrix in visited)
            assert all(after <= before + 1e-4 for before, after in pairwise(values))
            assert signed or all(matrix[0, 1] < -0.0099 for matrix in visited)
            end, lowest = map(float, re.findall(r"\*\*(.+?)\*\*", verdict))
            free = minimize(lambda p: roughness(features, polytopes.matrix_at(p)), [1, 0])
            assert lowest == pytest.approx(free.fun, abs=0.06)
            assert end == pytest.approx(values[-1], abs=0.06)
            if signed or tilt < 90:
                assert end < 1.02 * lowest
            elif tilt == 130:
                assert end > 2 * lowest

    def test_the_first_move_stops_at_the_square_and_later_ones_leave_it(self):
        objective = Smoothness(Rows(stripes.points(20), stripes.CLASSES, 2, stripes.GAMMA))
        ends = [
            plain_left_ends(polytopes.matrix_at(point)).min()
            for _, point in polytopes.rounds(objective, signed=False)
        ]
        assert ends[0] == pytest.approx(0, abs=0.05)
        assert ends[-1] < -0.1


class TestMetric:
    @pytest.mark.parametrize("stretch", [1.0, 3.0, 4.0])
    def test_edges_ellipse_and_q(self, stretch):
        assert_sound(film := metric.turn_frames(stretch))
        curve = trace(next(iter(film.values()))[1], "Q(M)")
        for angle, value in curve.astype(float):
            matrix = metric.metric_of(angle, stretch)
            rim = geometry.unit_ellipse(matrix)
            assert np.trace(matrix) == pytest.approx(2)
            assert np.einsum("ai,ij,aj->a", rim, matrix, rim) == pytest.approx(1)
            inside = np.triu(weights(metric.POINTS, matrix)) >= 1 / np.e
            assert np.array_equal(metric.edges(matrix).T, np.argwhere(inside))
            assert value == pytest.approx(roughness(metric.POINTS, matrix), rel=1e-5)
        assert "30° · 0 edges between classes" in film
        assert stretch == 1 or curve[curve[:, 1].argmin(), 0] == 30

    def test_the_rounds_approach_the_harmonic_solution(self):
        film, _ = metric.spread_frames(metric.FIRST_LABELS, learn=False)
        laplacian = normalised_laplacian(weights(metric.POINTS, np.eye(2)))
        known = np.isin(metric.NUMBERS, metric.FIRST_LABELS)
        limit = harmonic(laplacian, 1 - 2 * stripes.CLASSES, known)
        misses = [
            np.linalg.norm(np.append(*(t["y"] for t in scores.moving)) - limit)
            for _, scores in film.values()
        ]
        assert all(after < before for before, after in pairwise(misses))
        assert misses[-1] < 1e-5

    def test_point_13_mends_the_learned_metric_only(self):
        def wrong(known, learn):
            return int(re.search(r"(\d+) of", metric.spread_frames(known, learn)[1])[1])

        assert min(wrong([2, 23], False), wrong([2, 23], True), wrong([2, 13, 23], False)) >= 6
        assert wrong([2, 13, 23], True) == 0

    @pytest.mark.parametrize("learn", [False, True])
    def test_any_labels_can_be_drawn(self, learn):
        random = np.random.default_rng(0)
        some = [random.choice(metric.NUMBERS, size, replace=False) for size in (2, 3, 4, 8, 23)]
        for known in [[], [5], [1, 2], [1, 13], [12, 13], metric.NUMBERS, *some]:
            assert_sound(metric.spread_frames(known, learn)[0])


class TestFilters:
    points = filters.PROBLEM.features * np.sqrt(filters.PROBLEM.gamma)
    laplacian = normalised_laplacian(weights(points, np.eye(2)))
    signs, known = 1 - 2 * filters.MOONS.labels, filters.PROBLEM.labelled

    def dense(self, beta, mu=1e-8):
        powers = (np.linalg.matrix_power(self.laplacian, power) for power in range(4))
        return sum(c * power for c, power in zip([mu, *beta], powers, strict=True))

    def scores(self, name, mu=1e-8):
        return harmonic(self.dense(filters.EXAMPLES[name], mu), self.signs, self.known)

    def test_the_true_labels_are_slow_waves(self):
        assert_sound(film := filters.frequency_frames())
        shares = next(iter(film.values()))[1].data[1]["y"]
        assert shares.sum() == pytest.approx(100, rel=1e-4)
        assert shares[:8].sum() > 90

    def test_definiteness_and_errors_agree_with_the_dense_kernel(self):
        extremes = product([-4, 0, 4], repeat=3)
        for beta, mu in product([*filters.EXAMPLES.values(), *extremes], [1e-8, 1]):
            figures, verdict = filters.kernel_figures(Polynomial(np.array(beta, float), mu))
            assert_sound({verdict: figures})
            kernel = self.dense(beta, mu)
            if negative := (np.linalg.eigvalsh(kernel) <= 0).sum():
                assert f"not positive definite:** {negative} of" in verdict
            elif "No label reaches" not in verdict:
                wrong = (harmonic(kernel, self.signs, self.known) * self.signs < 0).sum()
                assert f"is positive definite.** {wrong} of 114" in verdict

    def test_each_example_does_what_the_prose_says(self):
        plain, cubic, dip = map(self.scores, ("L", "L³", "A dip"))
        assert self.known.sum() == 6
        assert (plain * self.signs < 0).sum() <= 3 < (cubic * self.signs < 0).sum()
        assert np.abs(cubic).max() > 3
        for faded in (dip, self.scores("L", mu=1)):
            assert np.median(np.abs(faded)) < np.median(np.abs(plain)) / 3
        grid = np.linspace(0.5, 1.4, 91)
        response = Polynomial(np.array(filters.EXAMPLES["A dip"]), 0).response(grid)
        assert round(grid[response.argmin()], 1) == 1.1
        assert np.linalg.eigvalsh(self.dense(filters.EXAMPLES["Too deep"]))[0] < 0


class TestFrankWolfe:
    points = frank_wolfe.PROBLEM.features * np.sqrt(frank_wolfe.PROBLEM.gamma)
    nodes = np.linalg.eigvalsh(normalised_laplacian(weights(points, np.eye(2))))[1:]

    @pytest.mark.parametrize("a", frank_wolfe.BOUNDS)
    def test_the_polygon_is_the_feasible_set_of_the_solver(self, a):
        for mu in frank_wolfe.SHIFTS:
            plane, (film, verdict) = frank_wolfe.Plane(a, mu), frank_wolfe.frames(a, mu)
            assert_sound(film)
            assert plane.program.relaxed == (not len(plane.feasible)) == ("empty" in verdict)
            walls = -(self.nodes[:, None] ** [1, 2, 3]), np.full(len(self.nodes), mu)
            for cost in np.random.default_rng(0).normal(size=(6, 3)):
                best = linprog(cost, *walls, [plane.program.moments], [40], bounds=(-a, a))
                assert best.success != plane.program.relaxed
                if best.success:
                    lowest = (plane.beta(plane.feasible) @ cost).min()
                    assert lowest == pytest.approx(best.fun, abs=1e-5)
            for figure, _, convergence in film.values():
                gap, height = (drawn["y"] for drawn in convergence.moving)
                assert (gap >= height - 1e-5).all()
                if not plane.program.relaxed:
                    vertex = trace(figure, "LP vertex")
                    assert np.linalg.norm(plane.feasible - vertex, axis=1).min() < 1e-4

    def test_the_contours_are_of_the_solvers_objective(self):
        plane = frank_wolfe.Plane(10, 0.01)
        for iterate in plane.program.iterates(0.01, 100):
            point = plane.point(iterate.point.x)
            assert plane.objective(point) == pytest.approx(iterate.point.value)

    def test_the_path_zig_zags_between_the_ends_of_a_wall(self):
        plane, film = frank_wolfe.Plane(10, 1e-8), frank_wolfe.frames(10, 1e-8)[0]
        aims = np.vstack([trace(figures[0], "LP vertex") for figures in film.values()])[1:]
        assert len(aims) > 6
        assert aims[2:] == pytest.approx(aims[:-2], abs=1e-4)
        assert np.linalg.norm(aims[0] - aims[1]) > 1
        assert plane.beta(aims)[:, 1] == pytest.approx(-10, abs=1e-3)

    def test_what_a_and_mu_do(self):
        for a in frank_wolfe.BOUNDS[1:]:
            assert ("a binds" in frank_wolfe.frames(a, 1e-8)[1]) == (a <= 7)
        assert frank_wolfe.Plane(0.5, 1e-8).program.relaxed
        assert len(frank_wolfe.Plane(100, 1e-8).feasible) == len(self.nodes)
        areas = [area(frank_wolfe.Plane(100, mu).feasible) for mu in frank_wolfe.SHIFTS]
        assert all(before < after for before, after in pairwise(areas))


@cache
def runs_of(name):
    """What the home page records for each of a lesson's links."""
    lesson, recordings = next(each for each in LESSONS if each.name == name), []
    for query in filter(None, (match[3] for match in LIVE_LINE.finditer(lesson.prose))):
        chosen = session.Choices(PageState(dict(parse_qsl(query))))
        recordings.append(recording := Recording(read(chosen).setup))
        assert not chosen.page.faults()
        list(recording.views({}))
    return recordings


def ends(shown):
    return shown.centres - shown.radii


class TestTryIt:
    @pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
    def test_the_prose_places_each_figure_and_ends_with_a_valid_link(self, lesson):
        matches = list(LIVE_LINE.finditer(lesson.prose))
        assert [m[1] for m in matches if m[1]] == [figure.__name__ for figure in lesson.figures]
        assert matches[-1][3] and matches[-1].end() == len(lesson.prose.rstrip())
        assert len(runs_of(lesson.name)) == lesson.prose.count("](/")

    def test_discs_cross_zero_and_eigenvalues_do_not(self):
        (run,) = runs_of("discs")
        first, last = run.first_view.metric, run.last_view.metric
        assert last.discs.total == 13
        assert ends(last.discs).min() < -0.1 < 0 < ends(first.discs).min()
        assert last.eigenvalues[0] > 0

    def test_pgml_aligns_at_rho_and_gmml_falls_short(self):
        pgml, gmml = (run.last_view.metric for run in runs_of("alignment"))
        assert ends(pgml.aligned) == pytest.approx([0.2] * 13, abs=0.02)
        assert ends(pgml.aligned) == pytest.approx(pgml.eigenvalues[0], abs=1e-3)
        assert ends(pgml.discs).min() < 0
        assert np.ptp(ends(gmml.aligned)) < 1e-3
        assert ends(gmml.aligned).max() < gmml.eigenvalues[0] - 0.5

    def test_only_pd_cone_reaches_the_bound(self):
        pgml, cone = runs_of("polytopes")
        assert pgml.history[-1].objective > 1.3 * pgml.optimum[1]
        assert cone.history[-1].objective < 1.01 * cone.optimum[1]
        assert pgml.last_view.error < cone.last_view.error + 3

    def test_the_needles_get_the_largest_shares(self):
        (run,) = runs_of("metric")
        diagonal = run.last_view.metric.block.diagonal()
        assert len(diagonal) == 12
        assert diagonal[:2].min() > 2 * diagonal[2:].max()

    def test_msgl_bends_the_filter_on_the_lessons_own_points(self):
        (run,) = runs_of("filters")
        start, end = run.first_view.filter, run.last_view.filter
        assert np.array_equal(run.setup.dataset.features, filters.MOONS.features)
        assert start.beta[1:] == pytest.approx(0, abs=1e-6)
        assert end.beta[1] < 0
        assert (end.curve[1] < start.curve[1])[1:30].all()
        assert end.curve[1][-1] > start.curve[1][-1]

    def test_the_frank_wolfe_link_is_the_run_drawn(self):
        run, relaxed = runs_of("frank-wolfe")
        *_, (_, _, convergence) = frank_wolfe.frames(10, 1e-8)[0].values()
        heights = [moment.objective - run.optimum[1] for moment in run.history]
        assert heights == pytest.approx(convergence.moving[1]["y"], abs=1e-5)
        assert 0.01 < heights[-1] < 0.2
        assert "Eq. (5)" in " ".join(relaxed.notes)

    def test_every_value_of_a_that_the_prose_names_is_on_the_lessons_slider(self):
        named = re.findall(r"(?:\$a = |\$a\$ to |\bAt\s+)([\d.]*\d)", frank_wolfe.LESSON.prose)
        assert len(named) >= 5 and {*map(float, named)} <= {*frank_wolfe.BOUNDS}

    def test_few_labels_spread_over_the_moons(self):
        (run,) = runs_of("graphs")
        assert run.last_view.error < 10

    def test_poisson_learning_mends_the_digits(self):
        harmonic, poisson = (run.last_view.error for run in runs_of("few-labels"))
        assert harmonic > 2 * poisson
