import numpy as np
import openpyxl
from hypothesis import example, given
from hypothesis import strategies as st

from esbi.core.workbook import write_workbook

TEXT = st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn"]) | st.sampled_from("\t\r\n <&"))
CELLS = st.none() | st.booleans() | st.integers(-(10**15), 10**15) | TEXT.filter(bool)


def read_back(path, rows):
    write_workbook(path, {"first": (["a"], []), "second 2": (["x", "y", "z"], rows)})
    sheet = openpyxl.load_workbook(path)["second 2"]
    assert sheet.freeze_panes == "A2"
    return list(sheet.rows)[1:]


@given(st.lists(st.tuples(CELLS, CELLS, CELLS), max_size=5))
@example([("=1+1", "#N/A", "007"), (1, True, "1"), (0, False, " {0} "), (0.25, -1e-9, "a\r\nb")])
def test_cells_keep_their_values_and_types(tmp_path_factory, rows):
    found = read_back(tmp_path_factory.mktemp("book") / "a.xlsx", rows)
    assert repr([tuple(cell.value for cell in row) for row in found]) == repr(rows)
    assert all(cell.data_type in "snb" for row in found for cell in row)


def test_what_a_cell_cannot_hold(tmp_path):
    rows = [("a\x00b", float("nan"), "x" * 40_000), (np.int64(3), np.float64(0.5), "")]
    found = [[cell.value for cell in row] for row in read_back(tmp_path / "a.xlsx", rows)]
    assert found == [["a\ufffdb", None, "x" * 32_767], [3, 0.5, None]]
