import pytest
from the_book import ROOT

import likeli as lk


def test_every_file_is_catalogued_column_by_column_with_credit():
    table = lk.datasets()
    assert sorted(table.index) == sorted(path.stem for path in (ROOT / "data").glob("*.csv"))
    assert (table[["about", "credit", "licence"]] != "").all().all()
    for name in table.index:
        assert list(lk.load(name).columns) == list(lk.datasets(name).columns)


@pytest.mark.parametrize("name", ["tree", "../settings", None])
def test_unknown_names_are_refused(name):
    with pytest.raises(lk.LikeliError, match="no data set called"):
        lk.load(name)
