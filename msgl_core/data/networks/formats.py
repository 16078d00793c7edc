"""Bytes to a `Network`. The content decides the format; the file's name plays no part."""

import io
import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from msgl_core.data.adjacency import check_size, clean_adjacency, undirected
from msgl_core.data.networks.edge_list import from_cells
from msgl_core.data.networks.edge_text import cells_of
from msgl_core.data.networks.network import Network, node_ids, numbered
from msgl_core.data.reading import Options, limits, load_table
from msgl_core.data.reading.formats import archive
from msgl_core.data.reading.formats.decoding import decoded
from msgl_core.errors import InputError, damage_refused

FORMATS = "an edge list (text, workbook or Parquet), GraphML, GML, Matrix Market or sparse .npz"
MARKUP_BYTES = 25 * limits.MEGABYTE
"""Of GraphML and GML, which take some forty times their size in memory."""
GRAPHML = re.compile(rb"\W*(<[?!].*?>\s*)*?<graphml[\s>]", re.DOTALL)
GML = re.compile(rb"^\W*graph\s*\[", re.MULTILINE)
MATRIX_MARKET = b"%%MatrixMarket"
EDGE_HEADER = re.compile(
    rb"\W*(source|from)\W+(target|to)(\W+(weight|value|type))*[\"\s]*[\r\n]", re.IGNORECASE
)
HEAD = 4_000


def is_network(content: bytes) -> bool:
    """Whether a file that was offered as a table is in a form that only graphs have."""
    with damage_refused():
        head = archive.decompressed(content)[:HEAD]
    return _is_markup(head) or head.startswith(MATRIX_MARKET) or bool(EDGE_HEADER.match(head))


def _is_markup(content: bytes) -> bool:
    return bool(GRAPHML.match(content[:HEAD]) or GML.search(content[:HEAD]))


def load_network(content: bytes, encoding: str | None = None) -> Network:
    limits.check_bytes(len(content))
    with damage_refused():
        content = archive.decompressed(content)
        members = archive.members(content)
        if "format.npy" in members:
            limits.check_unpacked(sum(members.values()))
            return _of_matrix(sparse.load_npz(io.BytesIO(content)), "a sparse matrix", first_id=0)
        if any(name.endswith(".npy") for name in members) or content.startswith(b"\x93NUMPY"):
            raise InputError("The arrays are no sparse matrix. Save it with scipy.sparse.save_npz.")
        if content.startswith(b"\xd0\xcf") or {"[Content_Types].xml", "mimetype"} & {*members}:
            return _of_workbook(content)
        if members:
            content = archive.member(content, archive.chosen(content, None)[0])
        if content.startswith(b"PAR1"):
            return _of_parquet(content)
        if content.startswith(MATRIX_MARKET):
            return _of_matrix_market(content)
        if _is_markup(content):
            return _of_markup(content)
    text, notes = decoded(content, encoding)
    if re.search(r"[\x01-\x08\x0e-\x19]|\A\s*([<{\[]|\*[Vv]ertices|(di)?graph.*\{)", text[:HEAD]):
        raise InputError(f"The edges are in no format that can be read. Save them as {FORMATS}.")
    network = from_cells(cells_of(text))
    return replace(network, notes=(*notes, *network.notes))


def _of_matrix(matrix: Any, form: str, first_id: int) -> Network:
    if hasattr(matrix, "check_format"):
        matrix.check_format()  # indexes out of range would be followed out of the arrays
    adjacency, notes = clean_adjacency(matrix)
    ids = numbered(adjacency.shape[0], first_id)
    return Network(form=form, ids=ids, adjacency=adjacency, notes=notes)


def _of_matrix_market(content: bytes) -> Network:
    from scipy.io import mminfo, mmread

    rows, columns, entries, *_ = mminfo(io.BytesIO(content))
    check_size(max(rows, columns), entries)
    return _of_matrix(mmread(io.BytesIO(content), spmatrix=False), "Matrix Market", first_id=1)


def _of_workbook(content: bytes) -> Network:
    table = load_table(content, Options(header=False, skip=0))
    cells = table.frame().set_axis(table.row_numbers).set_axis(range(len(table.columns)), axis=1)
    network = from_cells(cells)
    if len(table.sheets) < 2:
        return network
    return replace(
        network, notes=(f"The edges are those of sheet {table.sheet!r}.", *network.notes)
    )


def _of_parquet(content: bytes) -> Network:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(io.BytesIO(content))
    check_size(0, file.metadata.num_rows)
    edges = file.read().to_pandas().astype(str).fillna("")
    header = pd.DataFrame([edges.columns], dtype=str)
    cells = pd.concat([header, edges.set_axis(header.columns, axis=1)], ignore_index=True)
    return from_cells(cells)


def _of_markup(content: bytes) -> Network:
    import networkx  # slow to import, and only these two formats need it

    if len(content) > MARKUP_BYTES:
        raise InputError(
            f"GraphML and GML are read up to {MARKUP_BYTES // limits.MEGABYTE} MB. "
            "Save the network as a table of nodes and an edge list."
        )
    if GRAPHML.match(content[:HEAD]):
        form, graph = "GraphML", networkx.read_graphml(io.BytesIO(content), force_multigraph=True)
    else:  # many files repeat an edge without declaring that they do
        text = re.sub(r"(?m)^\s*multigraph\s+\d", "", decoded(content, None)[0])
        text = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1)
        form, graph = "GML", networkx.parse_gml(text, label=None)
    if not graph:
        raise InputError("The network has no nodes.")
    ids, attributes = _nodes_of(graph)
    places = {node: place for place, node in enumerate(graph)}
    ends = np.array([(places[a], places[b]) for a, b in graph.edges()], int).reshape(-1, 2)
    weights, weight_notes = _weights_of(graph)
    adjacency, notes = undirected(ends[:, 0], ends[:, 1], weights, ids)
    notes = (*weight_notes, *notes)
    return Network(form=form, ids=ids, adjacency=adjacency, notes=notes, attributes=attributes)


def _nodes_of(graph: Any) -> tuple[pd.Index, dict[str, list[str]]]:
    """A name or label that tells all nodes apart is their id: the file's own is a serial number."""
    nodes = [graph.graph.get("node_default", {}) | values for _, values in graph.nodes(data=True)]
    names = {name: None for node in nodes for name, v in node.items() if not isinstance(v, dict)}
    limits.check_shape(0, len(names))
    attributes = {name: [str(node.get(name, "")) for node in nodes] for name in names}
    for name in "name", "label":
        if len({*attributes.get(name, ())} - {""}) == len(nodes):
            return pd.Index(node_ids(pd.Series(attributes.pop(name)))), attributes
    return pd.Index(node_ids(pd.Series([*map(str, graph)]))), attributes


def _weights_of(graph: Any) -> tuple[np.ndarray, list[str]]:
    edges = [graph.graph.get("edge_default", {}) | values for *_, values in graph.edges(data=True)]
    names = {name.lower(): name for edge in edges for name in edge}
    name = names.get("weight") or names.get("value")
    weights = pd.to_numeric(pd.Series([edge.get(name, 1) for edge in edges]), errors="coerce")
    return weights.to_numpy(float), [f"The edges' weights are those in {name!r}."] if name else []
