"""Bill titles of 2001-02 under the policy areas of the Congressional Bills Project."""

import polars as pl

from tweetvote.datasets.downloads import fetch

# The source gives only the codes, which are the major topics of the Policy Agendas Project.
AREAS = {
    1: "economy",
    2: "civil rights",
    3: "health",
    4: "agriculture",
    5: "labour",
    6: "education",
    7: "environment",
    8: "energy",
    10: "transport",
    12: "law and crime",
    13: "welfare",
    14: "housing",
    15: "commerce",
    16: "defence",
    17: "technology",
    18: "trade",
    19: "international affairs",
    20: "government",
    21: "public lands",
    99: "other",
}


def titles() -> pl.DataFrame:
    [path] = fetch("timjurka/RTextTools/*")
    bills = pl.read_csv(path, separator=";", encoding="utf8-lossy", glob=False)
    return bills.select("text", area=pl.col("major").replace_strict(AREAS))
