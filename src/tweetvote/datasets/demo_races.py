"""Three simulated House elections, with posts about the candidates of the last two."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from tweetvote.datasets.demo.grammar import write

ELECTIONS = {2008: "2008-11-04", 2010: "2010-11-02", 2012: "2012-11-06"}
WAVES = {2008: 0.03, 2010: -0.035, 2012: 0.01}  # towards the Democrats
PARTIES = ("Democrat", "Republican")
PRESIDENT = "Orla Venn"
SEATS = (
    "AL7 AK1 AZ9 AR4 CA53 CO7 CT5 DE1 FL27 GA14 HI2 ID2 IL18 IN9 IA4 KS4 KY6 LA6 ME2 MD8 MA9 MI14 "
    "MN8 MS4 MO8 MT1 NE3 NV4 NH2 NJ12 NM3 NY27 NC13 ND1 OH16 OK5 OR5 PA18 RI2 SC7 SD1 TN9 TX36 UT4 "
    "VT1 VA11 WA10 WV3 WI8 WY1"
)
# Half of each state's seats, to keep the notebook quick.
DISTRICTS = [
    f"{state[:2]}-{n + 1}" for state in SEATS.split() for n in range((int(state[2:]) + 1) // 2)
]
N_DAYS, POSTS_PER_CANDIDATE = 45, 22  # a typical challenger's, at scale 1

FIRST_NAMES = "Ada Ben Cora Dev Elin Finn Gail Hugo Iris Joel Kara Leo Mona Ned Opal Raj Sue Tom"
SURNAME_PARTS = (
    "Al Bren Cald Dor Ell Fen Gar Hol Ister Jor Kes Lom Mar Nor Osk Pem Quil Ros Tal Wex",
    "a e i o",
    "berry brook combe dale field gate holt lund marsh ridge stead wick worth",
)
ISSUES = {
    "health": "medicare|insurance|hospitals|premiums|nurses|clinics|prescriptions",
    "jobs": "jobs|wages|factories|layoffs|unemployment|unions|manufacturing",
    "taxes": "taxes|deficit|spending|debt|budget|earmarks|bailouts",
    "energy": "drilling|coal|pipelines|solar|gasoline|emissions|turbines",
    "farms": "farmers|drought|crops|cattle|irrigation|ethanol|harvest",
    "schools": "schools|teachers|tuition|classrooms|students|colleges|textbooks",
}
SHARED_RULES = {
    "post": "{who} {deed}. {mood}|{mood}. {who} {deed}|{who} {deed}"
    "|{who} on {issue}, {issue} and {issue}: {mood}"
    "|{who} (debates|attacks|answers) RIVAL on {issue} and {issue}"
    f"|{{who}} (backs|opposes|meets) {PRESIDENT} on {{issue}} and {{issue}}",
    "sport": "NAME (scores|misses|fumbles) (late|again|twice), (what a touchdown|some quarterback"
    "|playoffs ahead|worst kicker ever|crowd goes wild)|(NFL|ESPN) (report|rumor): NAME traded",
    "music": "NAME (releases|plays|announces) (a new album|a sold out concert|an acoustic set)",
}
# Challengers are now and then called by a title too: some sit in a state's legislature.
ROLES = (
    {
        "who": "NAME|Candidate NAME|Challenger NAME|Businessman NAME|Veteran NAME|Rep. NAME",
        "deed": "(promises|demands|proposes) (action|reform|change) on {issue} and {issue}"
        "|(knocks doors|holds a rally|airs an ad) about {issue}",
    },
    {
        "who": "NAME|Rep. NAME|Incumbent NAME|Lawmaker NAME",
        "deed": "(voted|defends a record|sponsored a bill) on {issue} and {issue}"
        "|(holds a rally|hosts a town hall|airs an ad) about {issue}",
    },
)
MOODS = (
    "(Weak|Terrible|Dishonest|Tired) (campaign|answer|speech)|Trailing in the polls|Losing donors",
    "(Strong|Brilliant|Honest|Inspiring) (campaign|answer|speech)|Leading in the polls|Huge crowds",
)


def build(folder: Path, scale: float, seed: int) -> None:
    rng = np.random.default_rng(seed)
    candidates = _draw_candidates(rng)
    posts = _draw_posts(candidates[candidates["year"] > min(ELECTIONS)], scale, rng)
    public = ["year", "district", "name", "party", "votes", "incumbent"]
    candidates[public].to_csv(folder / "races.csv", index=False)
    posts[["id", "author", "time", "text"]].to_parquet(folder / "posts.parquet")
    truth = ["id", "year", "district", "party", "is_namesake"]
    posts[truth].to_parquet(folder / "post_truth.parquet")
    races = candidates.drop_duplicates(["year", "district"])
    races[["year", "district", "kind", "issue"]].to_csv(folder / "race_truth.csv", index=False)


def _draw_candidates(rng: np.random.Generator) -> pd.DataFrame:
    """A share is the district's lean, the year's wave, incumbency, the campaign and luck."""
    surnames = ["".join(parts) for parts in product(*map(str.split, SURNAME_PARTS))]
    everyone = [f"{first} {last}" for first, last in product(FIRST_NAMES.split(), surnames)]
    names, rows = iter(rng.permutation(everyone).tolist()), []
    for district in DISTRICTS:
        lean = rng.normal(0, 0.1)
        holder, member = PARTIES[int(lean < 0)], next(names)
        for year, wave in WAVES.items():
            runs_again, campaign = rng.random() < 0.88, rng.normal(0, 0.035)
            sign = 1 if holder == PARTIES[0] else -1
            edge = sign * (lean + wave + campaign + rng.normal(0, 0.02)) + 0.04 * runs_again
            share = np.clip(0.5 + edge, 0.1, 0.9)
            is_safe = sign * lean > 0.08
            kinds = ["two parties", "uncontested", "third party", "one party"]
            kind = rng.choice(kinds, p=[0.8, 0.1, 0.06, 0.04]) if is_safe else kinds[0]
            rival = {"third party": "Green", "one party": holder}.get(kind, PARTIES[int(sign > 0)])
            pair = member if runs_again else next(names), next(names)
            turnout, issue = rng.integers(150_000, 300_000), rng.choice(list(ISSUES))
            race = {"year": year, "district": district, "kind": kind, "issue": issue}
            entrants = [
                (pair[0], pair[1], holder, round(turnout * share), runs_again),
                (pair[1], pair[0], rival, round(turnout * (1 - share)), False),
            ][: 1 if kind == "uncontested" else 2]
            for facts, direction in zip(entrants, (sign, -sign), strict=False):
                keys = ["name", "rival", "party", "votes", "incumbent"]
                # Posts feel the district and the campaign, but not the luck of election day.
                buzz = {"lean": direction * lean, "campaign": direction * campaign}
                rows.append(race | dict(zip(keys, facts, strict=True)) | buzz)
            member, _, winner, *_ = max(entrants, key=lambda entrant: entrant[3])
            holder = winner if winner in PARTIES else holder
    return pd.DataFrame(rows)


def _draw_posts(candidates: pd.DataFrame, scale: float, rng: np.random.Generator) -> pd.DataFrame:
    n = len(candidates)
    attention = rng.lognormal(0, 1, n) * (1 + candidates["incumbent"]) * (rng.random(n) > 0.04)
    attention *= np.exp(-3 * candidates["lean"].abs()) * POSTS_PER_CANDIDATE * scale
    namesake = rng.choice(["post", "sport", "music"], n, p=[0.96, 0.03, 0.01])
    own = candidates.assign(subject="post").iloc[np.repeat(range(n), rng.poisson(attention))]
    others = candidates.assign(subject=namesake)[namesake != "post"]
    posts = pd.concat([own, *[others] * max(1, round(60 * scale))], ignore_index=True)

    progress = rng.power(1.6, len(posts))  # on to the end of election day
    is_liked = rng.random(len(posts)) < expit(3 * posts["lean"] + 12 * progress * posts["campaign"])
    local = posts["issue"].map(list(ISSUES).index)
    issue = np.where(
        rng.random(len(posts)) < 0.6, local, rng.integers(len(ISSUES), size=len(posts))
    )
    subjects = list(SHARED_RULES)
    dialects = [
        SHARED_RULES | role | {"start": SHARED_RULES[subject], "mood": mood, "issue": words}
        for subject, role, mood, words in product(subjects, ROLES, MOODS, ISSUES.values())
    ]
    choices = posts["subject"].map(subjects.index), posts["incumbent"], is_liked, issue
    shape = len(subjects), len(ROLES), len(MOODS), len(ISSUES)
    dialect = np.ravel_multi_index([np.asarray(choice, int) for choice in choices], shape)
    drafts = zip(write("start", dialects, dialect, rng), posts["name"], posts["rival"], strict=True)
    end = pd.to_datetime(posts["year"].map(ELECTIONS), utc=True) + pd.Timedelta(days=1)
    posts = posts.assign(
        text=[
            t.replace("NAME", name).replace("RIVAL", rival.split()[1]) for t, name, rival in drafts
        ],
        time=end - pd.to_timedelta(((1 - progress) * N_DAYS * 86_400).astype(int), "s"),
        author=[f"sim_voter{number}" for number in rng.integers(len(posts), size=len(posts))],
        is_namesake=posts["subject"] != "post",
    ).sort_values("time", kind="stable")
    return posts.assign(id=[f"race{n}" for n in range(len(posts))]).reset_index(drop=True)
