import pytest

from smidgen_host.tables import read_table


@pytest.fixture
def table_of(tmp_path):
    """Reads the given text as a file."""

    def read(text, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return read_table(path)

    return read


@pytest.fixture
def table_with(table_of):
    """Reads a semicolon-separated file with the given columns."""

    def read(**columns):
        rows = [columns, *zip(*columns.values(), strict=True)]
        return table_of("".join(";".join(map(str, row)) + "\n" for row in rows))

    return read


@pytest.fixture
def tiny_batches(monkeypatch):
    """Makes a file of a few kilobytes take the paths that a huge one does."""
    monkeypatch.setattr("smidgen_host.tables.formats.delimited.BLOCK_BYTES", 256)
    monkeypatch.setattr("smidgen_host.tables.formats.delimited.BLOCKS_PER_BATCH", 2)
    monkeypatch.setattr("smidgen_host.tables.formats.npy.BATCH_CELLS", 50)
    monkeypatch.setattr("smidgen_host.tables.formats.parquet.BATCH_CELLS", 50)
    monkeypatch.setattr("smidgen_host.tables.cells.MEMORY_BYTES", 100)
    monkeypatch.setattr("smidgen_host.tables.table.MEMORY_MATRIX_BYTES", 100)
