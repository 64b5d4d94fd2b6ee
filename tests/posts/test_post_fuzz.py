"""Whatever a file holds, reading gives a sound table or an InputError."""

import csv
import json
import tempfile
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tweetvote.errors import InputError
from tweetvote.posts import read_accounts, read_export, read_posts, read_table, summarise
from tweetvote.posts.formats import FORMATS

pytestmark = pytest.mark.slow
fuzz = settings(derandomize=True, deadline=None, max_examples=200, database=None)

CSV = b'id,author,user_id,time,text,likes\n1,ann,7,2020-10-15 14:05,"a, b",3\n2,bo,8,1/13/20,c,\n'
JSON = b'{"id":1,"user":{"screen_name":"a"},"created_at":"2020-10-15","text":"b"}\n'
SEEDS = [("a.csv", CSV), ("a.jsonl", JSON * 2), ("a.json", b"[" + JSON + b"," + JSON + b"]")]
PIECES = st.binary(max_size=3) | st.text('"\\,;\t\r\n\0{}[]:^*$.-e19 é', max_size=6).map(str.encode)

LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8)
LEAVES |= st.sampled_from(["2020-10-15T14:05:00Z", "ann", "9e+99", "99:99 pm", "\ud83d"])
KEYS = st.sampled_from(["id", "text", "type", "data", "users", "includes", "referenced_tweets"])
VALUES = LEAVES | st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner), max_leaves=4
)


def read_or_refuse(name, content):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content)
        for read_side_file in (read_table, read_accounts):
            with suppress(InputError):
                read_side_file(path)
        with suppress(InputError):
            export = read_export(path)
            assert export.posts.id.is_unique
            assert export.posts[["id", "text", "is_repost"]].notna().all(axis=None)
            assert json.loads(json.dumps(summarise(export)))["posts"] == len(export.posts)


@fuzz
@given(st.sampled_from(SEEDS), st.lists(st.tuples(st.integers(0, 150), st.integers(0, 4), PIECES)))
def test_damaged_files(seed, edits):
    name, content = seed
    for at, length, piece in edits[:4]:
        content = content[:at] + piece + content[at + length :]
    read_or_refuse(name, content)


@fuzz
@given(st.sampled_from(FORMATS), st.data())
def test_any_value_in_any_field_of_any_format(format, data):
    paths = sorted({name for each in format.fields.values() for name in each.meta.root_names()})
    lines = []
    for _ in range(2):
        fields = {"author": "ann", "created_at": "2020-10-15", "text": "x"}
        fields |= dict.fromkeys(format.marks[0].split(), "x")
        fields |= data.draw(st.dictionaries(st.sampled_from(paths) | KEYS, VALUES, max_size=6))
        record = {}
        for path, value in fields.items():
            *parents, leaf = path.split(".")
            node = record
            for parent in parents:
                if not isinstance(node.get(parent), dict):
                    node[parent] = {}
                node = node[parent]
            node[leaf] = value
        lines.append(json.dumps(record))
    read_or_refuse("a.jsonl", "\n".join(lines).encode())


@fuzz
@given(st.lists(st.text('ab ,;\t"\n\\#é😀', max_size=12), min_size=1), st.sampled_from(",;\t"))
def test_text_survives_the_csv_module(texts, delimiter):
    texts = [f"<{text}>" for text in texts]
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "a.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file, delimiter=delimiter)
            writer.writerow(["text", "author", "time"])
            writer.writerows((text, "ann", 1602770700 + n) for n, text in enumerate(texts))
        assert read_posts(folder).text.tolist() == texts


ROWS = st.fixed_dictionaries(
    {
        "id": st.sampled_from([None, "1", "2", "1.3E+18"]),
        "author": st.sampled_from([None, "ann", "bob"]),
        "user_id": st.sampled_from([None, "1", "7000001", "7000002"]),
        "time": st.sampled_from(["2020-10-15", "2020-10-16"]),
        "text": st.sampled_from(["a", "b", "a…"]),
        "likes": st.sampled_from([None, "1", "2"]),
    }
)


@fuzz
@given(st.lists(ROWS, min_size=1, max_size=10), st.data())
def test_order_and_repeats_change_nothing(rows, data):
    posts = read_posts(pd.DataFrame(rows))
    shuffled = data.draw(st.permutations(rows + rows[:3]))
    pd.testing.assert_frame_equal(read_posts(pd.DataFrame(shuffled)), posts)
    assert posts.id.is_unique
