"""Running a study's notebooks, keeping their results, and making the report."""

# Through these environment variables, the runner tells a notebook that those before it have run,
# and where the cluster is.
MANAGED, SCHEDULER = "TWEETVOTE_MANAGED", "TWEETVOTE_SCHEDULER"
