"""Apache Parquet."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from msgl_core.data.reading import limits
from msgl_core.data.reading.table import Cells, Table
from msgl_core.data.reading_options import Options


def fits(content: bytes, members: dict[str, int]) -> bool:
    return content.startswith(b"PAR1\x15") or content[:4] == content[-4:] == b"PAR1"


def read(content: bytes, options: Options) -> Table:
    from pyarrow.parquet import ParquetFile  # slow to import

    file = ParquetFile(pa.BufferReader(content))
    about = file.metadata
    limits.check_shape(about.num_rows, about.num_columns)
    groups = [about.row_group(i) for i in range(about.num_row_groups)]
    limits.check_unpacked(sum(group.total_byte_size for group in groups))
    values = sum(g.column(i).num_values for g in groups for i in range(g.num_columns))
    limits.check_shape(about.num_rows, values // max(about.num_rows, 1))  # lists count in full
    return from_arrow(file.read(use_threads=False), "Parquet")


def from_arrow(found: pa.Table, form: str) -> Table:
    named = zip(found.column_names, found.columns, strict=True)
    columns = [part for name, cells in named for part in _plain(name, cells)]
    return Table(
        form=form,
        header=[name for name, _ in columns],
        columns=[cells for _, cells in columns],
        row_numbers=np.arange(found.num_rows) + 1,
    )


def _plain(name: str, cells: Cells) -> list[tuple[str, Cells]]:
    """Numbers or text. Lists of one length, such as embeddings, become that many columns."""
    kind = cells.type
    if pa.types.is_integer(kind) or pa.types.is_float32(kind) or pa.types.is_float64(kind):
        return [(name, cells)]
    if pa.types.is_struct(kind):
        fields = ((f"{name}.{field.name}", pc.struct_field(cells, [field.name])) for field in kind)
        return [plain for part in fields for plain in _plain(*part)]
    if isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        lengths = pc.list_value_length(cells).drop_null().unique().to_pylist()
        if len(lengths) == 1 and lengths[0]:
            parts = ((f"{name}[{i}]", pc.list_element(cells, i)) for i in range(lengths[0]))
            return [plain for part in parts for plain in _plain(*part)]
    try:
        return [(name, cells.cast(pa.string()))]
    except pa.ArrowNotImplementedError, pa.ArrowInvalid:
        return [(name, pa.array([str(v) if v.is_valid else None for v in cells], pa.string()))]
