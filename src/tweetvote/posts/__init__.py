"""Any export of posts, read into one table. docs/formats.md says what is recognised."""

from tweetvote.posts.accounts import account_name, read_accounts
from tweetvote.posts.export import Export, read_export, read_posts, summarise
from tweetvote.posts.files import find_files
from tweetvote.posts.sieve import Sieve
from tweetvote.posts.tables import read_table

__all__ = [
    "Export",
    "Sieve",
    "account_name",
    "find_files",
    "read_accounts",
    "read_export",
    "read_posts",
    "read_table",
    "summarise",
]
