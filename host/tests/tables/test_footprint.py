"""Large tables stay out of memory, and small ones load little."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.testing import assert_array_equal

from smidgen_host.tables.disk_matrix import DiskMatrix


def test_a_matrix_on_disk_indexes_like_an_array(table_with, tiny_batches):
    random = np.random.default_rng(0)
    expected = np.column_stack([random.normal(size=500), np.arange(500) % 3]).astype(np.float32)
    table = table_with(x=expected[:, 0].tolist(), kind=["abc"[row % 3] for row in range(500)])
    matrix = table.matrix(table.choose_inputs([])[0])
    assert isinstance(matrix, DiskMatrix)
    assert matrix.shape == expected.shape
    slices = [np.s_[:], np.s_[17:230], np.s_[490:900], np.s_[9:9], np.s_[::-7]]
    for rows in [*slices, random.integers(-500, 500, 80), np.array([], int)]:
        assert_array_equal(matrix[rows], expected[rows], strict=True)


def test_threads_can_share_a_matrix_on_disk():
    expected = np.arange(2_000_000, dtype=np.float32).reshape(-1, 10)
    matrix = DiskMatrix([expected], expected.shape)
    with ThreadPoolExecutor(4) as pool:
        parts = pool.map(lambda at: matrix[at : at + 250], range(0, len(expected), 250))
        assert_array_equal(np.concatenate(list(parts)), expected)


def modules_loaded_by(code):
    command = [sys.executable, "-c", f"import sys\n{code}\nprint(*sys.modules)"]
    return set(subprocess.run(command, check=True, capture_output=True, text=True).stdout.split())


def test_describing_columns_loads_no_table_library():
    assert not {"pyarrow", "numpy"} & modules_loaded_by("from smidgen_host.tables import Column")


def test_csv_loads_only_what_it_needs(table_with):
    path = table_with(when=["2024-01-01"] * 2, x=["1,5", ""], kind="ab").path
    loaded = modules_loaded_by(
        "from smidgen_host.tables import read_table\n"
        f"table = read_table({str(path)!r})\n"
        "table.matrix(table.choose_inputs([])[0]), table.labels('kind'), table.times('when')"
    )
    assert "pyarrow.csv" in loaded
    assert not {"pandas", "openpyxl", "pyarrow.parquet"} & loaded
