import pandas as pd
import pytest

from tweetvote import paper, replication
from tweetvote.replication import FAILS, HOLDS, UNTESTED


@pytest.mark.parametrize(
    ("nb", "mid_p", "verdict"), [(0.84, 0.01, HOLDS), (0.84, 0.2, UNTESTED), (0.9, 0.01, FAILS)]
)
def test_lead(nb, mid_p, verdict):
    table = paper.printed("table4").assign(mid_p=0.001)
    table.loc[table["classifier"] == "NB", ["accuracy", "mid_p"]] = nb, mid_p
    assert replication.lead(table).verdict == verdict


@pytest.mark.parametrize(
    ("low", "high", "verdict"), [(0.6, 0.7, HOLDS), (0.4, 0.7, UNTESTED), (0.0, 0.5, FAILS)]
)
def test_agreement(low, high, verdict):
    row = {"classifier": "TBNB", "truth": "x", "kappa": low, "kappa_low": low, "kappa_high": high}
    assert [each.verdict for each in replication.agreement(pd.DataFrame([row]))] == [verdict]
    assert replication.agreement(pd.DataFrame([row])[:0])[0].verdict == UNTESTED


@pytest.mark.parametrize(
    ("low", "high", "posts", "verdicts"),
    [(0.6, 0.8, 20, [HOLDS, HOLDS]), (0.2, 0.4, 5, [FAILS] * 2), (None, None, 11, [UNTESTED] * 2)],
)
def test_community_sizes(low, high, posts, verdicts):
    table = pd.DataFrame({"classifier": "TBNB", "camp": ["a", "b"], "posts_per_user": [10, posts]})
    table = table.assign(counted=0.7, posts_per_user_high=table["posts_per_user"] + 1)
    table = table.assign(corrected_low=low, corrected_high=high).infer_objects()
    table = table.astype({"corrected_low": float, "corrected_high": float})
    assert [each.verdict for each in replication.community_sizes(table)] == verdicts


def test_the_papers_own_numbers_support_its_claims():
    assert replication.bots(paper.printed("bots"), paper.printed("table2")).verdict == HOLDS
    assert (
        replication.bots(pd.DataFrame({"posts": [1e6]}), paper.printed("table2")).verdict == FAILS
    )
    curves = paper.printed("figureB").query("k < 100")
    assert [each.verdict for each in replication.coherence_curves(curves)] == [HOLDS, HOLDS]
    mirrored = curves.assign(k=-curves["k"])
    assert [each.verdict for each in replication.coherence_curves(mirrored)] == [FAILS, FAILS]


def test_time_sensitivity():
    methods = pd.DataFrame({"method": ["TVB", "LDA by VB", "LDA by Gibbs"], "average": [2, 1, 3]})
    methods = methods.assign(npmi=0, mixing=0, average_high=methods["average"] + 0.5)
    assert [each.verdict for each in replication.time_sensitivity(methods)] == [HOLDS, FAILS]
