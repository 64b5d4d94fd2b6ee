"""Running a study's notebooks, keeping their results, and making the report."""
