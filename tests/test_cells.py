from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tweetvote.cells import as_counts, as_flags, as_numbers
from tweetvote.errors import InputError

PATH = Path("table.csv")


def column(*cells):
    return pd.Series(cells, range(5, 5 + len(cells)), "str", name="size")


@pytest.mark.parametrize(
    "cell", ["100000", "100,000", "100.000", "100\u00a0000", "100000.0", "1e+05"]
)
def test_a_count_is_read_as_spreadsheets_pandas_and_r_write_it(cell):
    assert as_counts(PATH, column(cell, "0")).to_dict() == {5: 100_000, 6: 0}


def test_flags():
    assert as_flags(PATH, column("Yes", "FALSE", "1.0", "n")).tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize("read", [as_counts, as_flags, as_numbers])
def test_unknown_cells_stay_missing(read):
    np.testing.assert_equal(read(PATH, column(None, "NA", "1")).to_numpy(), [np.nan, np.nan, 1])
    assert read(PATH, column(None)).isna().all()


@pytest.mark.parametrize(
    ("read", "cell"),
    [
        *((as_counts, cell) for cell in ("0.553", "55.3", "-1", "inf", "1,23", "many")),
        (as_flags, "2"),
        (as_numbers, "inf"),
    ],
)
def test_a_wrong_cell_is_named(read, cell):
    with pytest.raises(InputError, match=f"table.csv has '{cell}' in the column size; "):
        read(PATH, column("1", cell))
