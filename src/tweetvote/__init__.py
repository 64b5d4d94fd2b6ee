"""Who supports which side of a vote, and what each side talks about."""
