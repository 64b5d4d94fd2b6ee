import polars as pl
import pytest

from tweetvote.datasets.congress2015.names import is_same_person
from tweetvote.datasets.tables import surname


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("Joe Cortney", "Joe Courtney", True),
        ("Bill Bascrell, Jr.", "Bill Pascrell", True),
        ("Ra_l M. Grijalva", "Raúl Grijalva", True),
        ("Jaime Herrera", "Jaime Herrera Beutler", True),
        ("Doug La Malfa", "Doug LaMalfa", True),
        ("Jim Himes", "James A. Himes", True),
        ('E. L. "Buddy" Carter', "Buddy Carter", True),
        ("Larry S. Smith", "Lamar S. Smith", False),
        ("Dale E. Kildee", "Daniel T. Kildee", False),
        ("Al Green", "Gene Green", False),
        ("Mike Rogers", "Mike Kelly", False),
    ],
)
def test_misprints_match_and_namesakes_do_not(one, other, is_same):
    assert is_same_person(one, other) == is_same_person(other, one) == is_same


def test_a_surname_loses_suffix_accents_and_case():
    names = pl.DataFrame({"name": ["Thomas McDermott Jr.", "Joe O'Dea", "Ben Ray Luján"]})
    assert names.select(surname("name"))["name"].to_list() == ["mcdermott", "odea", "lujan"]
