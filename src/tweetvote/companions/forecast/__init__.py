"""District forecasts from posts, after Huberty's "Voting with your tweet"."""
