"""Networks that come with the package: Zachary's karate club, and stochastic block models."""

from dataclasses import dataclass

import numpy as np

from msgl_core.data.adjacency import undirected
from msgl_core.data.catalogue.entry import NETWORKS, Entry
from msgl_core.data.catalogue.sources import Source
from msgl_core.data.catalogue.synthetic import GENERATED
from msgl_core.data.dataset import Dataset

MEAN_DEGREE = 10


@dataclass(frozen=True, kw_only=True)
class KarateClub(Source):
    group: str = NETWORKS

    def load(self) -> Dataset:
        import networkx  # a menu does not need it

        graph = networkx.karate_club_graph()
        clubs, labels = np.unique([club for _, club in graph.nodes("club")], return_inverse=True)
        return Dataset(
            self.name,
            np.empty((len(graph), 0)),
            labels,
            (),
            tuple(clubs.tolist()),
            self.about,
            adjacency=networkx.to_scipy_sparse_array(graph, dtype=float),
            row_names=tuple(map(str, graph)),
        )


@dataclass(frozen=True)
class BlockModel:
    """Each edge leaves a random node for one in the partner of its block.

    With probability `noise` it goes to any node instead, so at 1 the blocks are invisible.
    """

    name: str
    title: str
    summary: str
    partners: tuple[int, ...]

    def generate(self, rows: int, noise: float) -> Dataset:
        random, blocks = np.random.default_rng(0), len(self.partners)
        order = random.permutation(rows)  # order[b + blocks · i] is the ith node of block b
        labels = order.argsort() % blocks
        sources = np.arange(rows * MEAN_DEGREE // 2) % rows
        block = np.take(self.partners, labels[sources])
        targets = order[block + blocks * random.integers(np.bincount(labels)[block])]
        stray = random.random(len(sources)) < noise
        targets[stray] = random.integers(rows, size=stray.sum())
        adjacency, _ = undirected(sources, targets, np.ones(len(sources)), range(rows))
        about, classes = f"{self.summary} {GENERATED}", tuple("ABCD"[:blocks])
        return Dataset(self.name, np.empty((rows, 0)), labels, (), classes, about, adjacency)


BLOCK_MODELS = (
    BlockModel(
        "communities",
        "Three communities",
        "A block model in which edges mostly join nodes of one class.",
        (0, 1, 2),
    ),
    BlockModel(
        "opposites",
        "Opposites attract",
        "A block model in which edges mostly join nodes of different classes.",
        (1, 0),
    ),
)


def entries() -> list[Entry]:
    models = [Entry(m.name, m.title, NETWORKS, m.generate, generated=True) for m in BLOCK_MODELS]
    return KarateClub.entries("networkx") + models
