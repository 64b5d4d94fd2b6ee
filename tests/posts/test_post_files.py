"""Files as people really save them, and files that must be refused."""

import gzip
import json

import pandas as pd
import polars as pl
import pytest
import xlsxwriter
import zstandard

from tweetvote.errors import InputError
from tweetvote.posts import (
    account_name,
    files,
    find_files,
    read_accounts,
    read_export,
    read_posts,
    read_table,
    records,
    rows,
    summarise,
)

HEADER = "id,author,created_at,text\n"
CLEAN = (
    HEADER + '1344800117571260417,Ann,2020-10-15 14:05:00,"Café, ""au lait""\n#Yes"\n'
    "1344800117571260419,NA,2020-10-16 09:00:00,RT @Bob: #no #yes #no\n"
)
EXPECTED = pd.DataFrame(
    {
        "id": ["1344800117571260417", "1344800117571260419"],
        "author": ["ann", "na"],
        "time": pd.to_datetime(["2020-10-15 14:05", "2020-10-16 09:00"], utc=True),
        "text": ['Café, "au lait"\n#Yes', "RT @Bob: #no #yes #no"],
        "is_repost": [False, True],
        "reposted_author": [None, "bob"],
    }
)
TABLE = pl.read_csv(CLEAN.encode(), infer_schema=False)
LINES = TABLE.write_ndjson()


@pytest.fixture
def save(tmp_path):
    def save(content, name="posts.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


SAME = {
    "clean.csv": CLEAN,
    "semicolons.csv": TABLE.write_csv(separator=";"),
    "excel-hint.csv": "sep=;\n" + TABLE.write_csv(separator=";"),
    "tabs.TSV": TABLE.write_csv(separator="\t"),
    "bom-crlf.csv": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "mac.csv": TABLE.write_csv(line_terminator="\r"),
    "header.csv": CLEAN.replace(HEADER, " ID ,Author, Created At,TEXT\n"),
    "title.csv": "My posts,,,\nDate,2020-11-01\n\n" + CLEAN + ",,,\n \n",
    "joined.csv": CLEAN + CLEAN,
    "spaces.csv": CLEAN.replace(",Ann,", ", Ann , ").replace(',"Caf', ', "Caf'),
    "accents.csv": CLEAN.replace("é", "e\u0301"),
    "spark.csv": CLEAN.replace('""', '\\"'),
    "lines.jsonl": LINES,
    "lines.txt": "\ufeff" + LINES.replace("\n", "\r\n\r\n"),
    "array.json": TABLE.write_json(),
    "indented.json": json.dumps({"tweets": TABLE.to_dicts()}, indent=2),
    "posts.csv.gz": gzip.compress(CLEAN.encode()),
    "frames.jsonl.zst": b"".join(map(zstandard.compress, LINES.encode().splitlines(True))),
}


@pytest.mark.parametrize("name", SAME)
def test_every_spelling_of_a_file_gives_the_same_posts(save, name):
    pd.testing.assert_frame_equal(read_posts(save(SAME[name], name)), EXPECTED)


@pytest.mark.parametrize("name", ["clean.csv", "lines.jsonl", "array.json"])
def test_block_boundaries_change_nothing(save, monkeypatch, name):
    monkeypatch.setattr(files, "BLOCK", 37)
    monkeypatch.setattr(records, "SAMPLE", 1)
    pd.testing.assert_frame_equal(read_posts(save(SAME[name], name)), EXPECTED)


def test_parquet_and_frames(tmp_path):
    frame = EXPECTED.assign(time=EXPECTED.time.dt.tz_convert("Asia/Tokyo"))
    frame.to_parquet(tmp_path / "posts [1].parquet")
    for source in (frame, frame.astype(object), frame.set_index("id"), tmp_path):
        pd.testing.assert_frame_equal(read_posts(source), EXPECTED)


def test_workbook_with_notes_a_title_and_posts_on_two_sheets(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "posts.xlsx") as book:
        book.add_worksheet().write_row(0, 0, ["Notes"])
        book.add_worksheet()
        date = book.add_format({"num_format": "dd/mm/yy hh:mm"})
        for row in TABLE.rows():
            sheet = book.add_worksheet()
            sheet.write(0, 0, "My posts")
            sheet.write_row(2, 1, TABLE.columns)
            sheet.write_row(3, 1, row)
            sheet.write_datetime(3, 3, pd.Timestamp(row[2]).to_pydatetime(), date)
    pd.testing.assert_frame_equal(read_posts(tmp_path / "posts.xlsx"), EXPECTED)


def test_zstd_with_the_window_of_a_reddit_dump(save):
    # A header that declares 2 GiB, then one raw block: a compressor would need all that memory.
    frame = zstandard.FRAME_HEADER + bytes([0, (31 - 10) << 3])
    frame += (len(LINES.encode()) << 3 | 1).to_bytes(3, "little") + LINES.encode()
    assert zstandard.get_frame_parameters(frame).window_size == 2**31
    pd.testing.assert_frame_equal(read_posts(save(frame, "RC_2020-10.zst")), EXPECTED)


def test_summary(save):
    assert summarise(read_export([save(CLEAN), save(LINES, "more.jsonl")])) == {
        "format": "CSV, JSON",
        "posts": 2,
        "authors": 2,
        "reposts": 1,
        "first": "2020-10-15T14:05:00Z",
        "last": "2020-10-16T09:00:00Z",
        "skipped": {"duplicate": 2},
        "hashtags": {"yes": 2, "no": 1},
    }


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("quoted.csv", CLEAN + '3,cy,2020-10-17,"Half a po'),
        ("short.csv", CLEAN + "3,cy,2020-1"),
        ("letter.csv", (CLEAN + '3,cy,2020-10-17,"é').encode()[:-1]),
        ("lines.jsonl", LINES + '{"id": "3", "te'),
        ("array.json", TABLE.write_json()[:-1] + ',{"id": "3", "te'),
    ],
)
def test_cut_off_last_line_is_skipped_and_counted(save, name, content):
    export = read_export(save(content, name))
    pd.testing.assert_frame_equal(export.posts, EXPECTED)
    assert export.skipped == {"malformed or cut-off line": 1}


def test_cut_off_archive_keeps_what_came_before(save):
    export = read_export(save(gzip.compress(LINES.encode())[:-8], "posts.jsonl.gz"))
    assert (len(export.posts), export.skipped) == (2, {"cut-off compressed file": 1})


@pytest.mark.parametrize("quote", ["", '"'])
@pytest.mark.parametrize("delimiter", ",;")
def test_bare_carriage_return_stays_in_its_post(save, quote, delimiter):
    content = f"{HEADER}1,ann,2020-10-15,{quote}a\rb #yes{quote}\n2,bob,2020-10-16,c\n"
    assert read_posts(save(content.replace(",", delimiter))).text.tolist() == ["a\rb #yes", "c"]


def test_long_id_beside_a_blank_and_handles_that_look_missing(save):
    handles = ["NA", "null", "None", "nan"]
    lines = [f",{handle},2020-10-16,NA\n" for handle in handles]
    posts = read_posts(save(f"{HEADER}1344800117571260417,ann,2020-10-15,x\n{''.join(lines)}"))
    assert posts.id[0] == "1344800117571260417"
    assert posts.author.tolist() == ["ann", "na", "nan", "none", "null"]
    assert posts.text.tolist() == ["x"] + ["NA"] * 4


def test_tabs_without_quoting_keep_their_quotation_marks(save):
    content = 'author\ttime\ttext\nann\t2020-10-15\t"No\nbob\t2020-10-16\t"Yes" he said\n'
    assert read_posts(save(content, "posts.tsv")).text.tolist() == ['"No', '"Yes" he said']


@pytest.mark.parametrize("tail", ["", "not JSON\n"])
def test_long_id_beside_a_null_and_half_an_emoji(save, tmp_path, tail):
    post = {"author": "ann", "time": "2020-10-15"}
    lines = [
        post | {"id": 1344800117571260417, "text": "a\ud83d b"},
        post | {"id": None, "text": "c"},
    ]
    posts = read_posts(save("\n".join(map(json.dumps, lines)) + "\n" + tail, "posts.jsonl"))
    posts.to_csv(tmp_path / "written.csv")
    assert (posts.id[0], posts.text[0], len(posts)) == ("1344800117571260417", "a b", 2)


def test_entities_are_decoded_once_and_links_are_left_alone(save):
    text = "&amp;lt; &#39;x&#x27; &eacute; &notaword; http://a.example/?a=1&copy=2"
    posts = read_posts(save(f"{HEADER}1,ann,2020-10-15,{text}\n"))
    assert posts.text[0] == "&lt; 'x' é &notaword; http://a.example/?a=1&copy=2"


def test_counts_in_any_spelling():
    likes = ["1200", "1,200", "1.200", "1\xa0200", "1200.0", "1.2K", "1.2e3", "n/a", "inf"]
    frame = pd.DataFrame({"author": list("abcdefghi"), "time": "2020-10-15", "text": "x"})
    assert read_posts(frame.assign(likes=likes)).likes.fillna(0).tolist() == [1200] * 7 + [0, 0]


def test_named_and_kept_columns(save):
    path = save("Wer,Wann,Was,LAND,lang\nann,2020-10-15,Hallo,NA,de\n")
    columns = {"author": "wer", "time": "Wann", "text": "Was"}
    posts = read_posts(path, columns=columns, keep=["Land", "language"])
    assert posts[["author", "text", "Land", "language"]].values.tolist() == [
        ["ann", "Hallo", "NA", "de"]
    ]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings_are_refused_until_named(save, encoding):
    path = save(CLEAN.encode(encoding))
    with pytest.raises(InputError, match=r"posts\.csv is not UTF-8.*`encoding`.*--encoding"):
        read_posts(path)
    pd.testing.assert_frame_equal(read_posts(path, encoding=encoding), EXPECTED)


REFUSED = [
    ("ids.txt", "1344800117571260417\n1344800117571260419\n", {}, "only ids"),
    ("ids.csv", "tweet_id\n1344800117571260417\n", {}, "only ids"),
    ("dated.csv", "tweet_id,date,lang\n1344800117571260417,2020-10-15,en\n", {}, "only ids"),
    ("ids.json", "[1344800117571260417]", {}, "only ids"),
    ("empty.csv", "", {}, "empty.csv holds no posts"),
    ("header.csv", HEADER, {}, "holds no posts"),
    ("blank.csv", HEADER + "1,ann,2020-10-15,\n", {}, r"holds no posts \(empty text: 1"),
    ("other.csv", "author,time,words\na,2020-01-01,b\n", {}, r"no text column.*\[columns\]"),
    ("a.csv", CLEAN, {"keep": ["autor"]}, "did you mean 'author'"),
    ("a.csv", CLEAN, {"keep": ["language"]}, "no column 'language'"),
    ("a.csv", CLEAN, {"columns": {"txet": "text"}}, "did you mean 'text'"),
    ("a.csv", CLEAN, {"columns": {"time": "created_on"}}, "did you mean 'created_at'"),
    ("a.csv", CLEAN, {"encoding": "klingon"}, "encoding 'klingon' is unknown"),
    ("a.csv", CLEAN, {"timezone": "Mars/Olympus"}, "timezone 'Mars/Olympus' is unknown"),
    ("a.csv", CLEAN, {"date_order": "dmy"}, "day-first or month-first"),
    ("deep.jsonl", '{"a":' * 5000 + "1" + "}" * 5000, {}, "nests"),
    ("late.jsonl", LINES * 300 + '{"a":' + "[" * 10**6 + "]" * 10**6 + "}", {}, "nests"),
    ("broken.json", '[{"a": oops, "text": "some more text"}]', {}, "not valid JSON at 'oops"),
    *(
        (f"bad.{end}", CLEAN, {}, "cannot be read")
        for end in ("gz", "zst", "xlsx", "parquet", "zip")
    ),
]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"), REFUSED, ids=[case[3] for case in REFUSED]
)
def test_bad_input_gets_one_sentence(save, name, content, options, message):
    with pytest.raises(InputError, match=message) as error:
        read_posts(save(content, name), **options)
    assert "\n" not in str(error.value)


def test_limits(save, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "BLOCK", 500)
    for module in (files, records):
        monkeypatch.setattr(module, "MAX_LINE", 1000)
    for name, start in [("a.csv", HEADER), ("a.jsonl", '{"text": "'), ("a.json", '[{"text": "')]:
        with pytest.raises(InputError, match="over the limit"):
            read_posts(save(start + "x" * 5000, name))
    with pytest.raises(InputError, match="expands to over 500 times"):
        read_posts(save(zstandard.compress(b"\n" * 10**6), "a.jsonl.zst"))
    monkeypatch.setattr(rows, "MAX_WORKBOOK", 1000)
    TABLE.write_excel(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="expands past"):
        read_posts(tmp_path / "a.xlsx")


def test_stray_cell_in_the_far_corner_of_a_sheet(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        TABLE.write_excel(book, sheet)
        sheet.write("XFD1048576", "oops")
    with pytest.raises(InputError, match="reaches XFD1048576, past the limit"):
        read_posts(tmp_path / "a.xlsx")


def test_finding_files(save, tmp_path):
    data = [save(CLEAN, f"my [2020] posts/{name}") for name in ("a [1].csv", "b/c.csv.gz")]
    for name in ("_SUCCESS", ".a.csv", "README", "README.md", "notes.pdf", "~$a.xlsx"):
        save("", f"my [2020] posts/{name}")
    folder = data[0].parent
    assert find_files(folder) == find_files([data[1], str(data[0]), folder]) == data
    assert find_files(folder / "*.csv") == data[:1]
    assert find_files(folder / "**" / "*.csv*") == data
    with pytest.raises(InputError, match="No data file matches"):
        find_files([folder, tmp_path / "*.tsv"])


def test_side_table(save):
    path = save("\ufeffMy ratings\r\n\r\nUser ID;Camp ;My Note\r\nNA; yes\r\n;;\r\n007;no;a,b\r\n")
    assert read_table(path, required=["user_id", "camp"]).fillna("-").to_dict("list") == {
        "user_id": ["NA", "007"],
        "camp": ["yes", "no"],
        "my_note": ["-", "a,b"],
    }
    with pytest.raises(InputError, match="no column 'rating'"):
        read_table(path, required=["rating"])
    with pytest.raises(InputError, match="more cells than the header"):
        read_table(save("author,camp\nann,yes\nbob,no,really\n"), required=["author"])


@pytest.mark.parametrize(
    "content",
    [
        "Ann\n\n@NA \nuser\n",
        "# Bots\nann\nna\nuser",
        "Screen Name\r\nann\r\nna\r\nuser\r\n",
        "name;handle\nAnn B;ann\nN A;na\nU;user\n",
        "http://twitter.com/Ann\nhttps://x.com/na/status/1?s=2\nu/user\n",
    ],
)
def test_account_lists(save, content):
    assert read_accounts(save(content, "accounts.txt")) == {"ann", "na", "user"}


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("https://bsky.app/profile/Ann.bsky.social/", "ann.bsky.social"),
        ("https://www.reddit.com/user/Ann-B/", "ann-b"),
        ("https://a.example/@Ann", "ann@a.example"),
        ("@Ann@a.example", "ann@a.example"),
        ("7000001.0", "7000001"),
    ],
)
def test_account_name(written, name):
    assert account_name(written) == name
