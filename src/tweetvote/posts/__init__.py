"""Any export of posts, read into one table."""

from tweetvote.posts.thin import account_name, find_files, read_accounts, read_posts, read_table

__all__ = ["account_name", "find_files", "read_accounts", "read_posts", "read_table"]
