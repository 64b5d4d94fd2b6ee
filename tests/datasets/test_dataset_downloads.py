import hashlib
import re
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tweetvote.datasets import downloads, prepare
from tweetvote.datasets.downloads import REGISTRY, fetch, fetch_by_address
from tweetvote.errors import InputError

ADDRESS = "johnymontana/russian-twitter-trolls/c0ffee/handles.csv"
CONTENT = b"http://twitter.com/Zed_\nhttp://twitter.com/abc\n"


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    """A folder with one registered file, and in place of the real host a port that refuses."""
    folder = tmp_path / "my mirror"
    (folder / ADDRESS).parent.mkdir(parents=True)
    (folder / ADDRESS).write_bytes(CONTENT)
    registry = tmp_path / "registry.txt"
    registry.write_text(f"{hashlib.sha256(CONTENT).hexdigest()}  {ADDRESS}\n")
    monkeypatch.setattr(downloads, "REGISTRY", registry)
    monkeypatch.setenv("TWEETVOTE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("TWEETVOTE_MIRROR", str(folder))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setattr(downloads, "HOST", f"http://127.0.0.1:{closed.getsockname()[1]}")
        yield folder


@pytest.fixture
def url(mirror):
    handler = partial(SimpleHTTPRequestHandler, directory=mirror)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_every_shipped_file_is_pinned_to_a_commit_and_a_checksum():
    lines = REGISTRY.read_text().splitlines()
    assert lines
    assert all(re.fullmatch(r"[0-9a-f]{64}  [^/]+/[^/]+/[0-9a-f]{40}/\S+", line) for line in lines)


def test_a_set_is_prepared_from_a_folder():
    assert (prepare("bots") / "accounts.txt").read_text() == "abc\nzed_\n"


def test_scale_and_seed_do_not_matter_to_real_data():
    assert prepare("bots", scale=3, seed=7) == prepare("bots")


def test_the_mirror_may_be_a_url(url, monkeypatch):
    monkeypatch.setenv("TWEETVOTE_MIRROR", url + "/")
    assert fetch("johny*")[0].read_bytes() == CONTENT


def test_without_a_mirror_the_host_is_asked(url, monkeypatch):
    monkeypatch.delenv("TWEETVOTE_MIRROR")
    monkeypatch.setattr(downloads, "HOST", url)
    assert fetch("johny*")[0].read_bytes() == CONTENT


def test_no_network_and_no_mirror_names_both_ways_on(monkeypatch):
    monkeypatch.delenv("TWEETVOTE_MIRROR")
    with pytest.raises(InputError, match="connect to the network, or set TWEETVOTE_MIRROR"):
        prepare("bots")


@pytest.mark.parametrize("is_url", [False, True])
def test_a_mirror_that_lacks_a_file_names_it(mirror, url, monkeypatch, is_url):
    monkeypatch.setenv("TWEETVOTE_MIRROR", url if is_url else str(mirror))
    (mirror / ADDRESS).unlink()
    with pytest.raises(InputError, match=f"TWEETVOTE_MIRROR did not supply {ADDRESS}"):
        prepare("bots")


def test_a_changed_file_is_refused_and_not_kept(mirror, tmp_path):
    (mirror / ADDRESS).write_bytes(CONTENT + b"extra")
    with pytest.raises(InputError, match="does not match its checksum"):
        prepare("bots")
    assert not list((tmp_path / "cache" / "downloads").iterdir())


def test_many_files_keep_their_addresses_and_order(mirror, url, monkeypatch):
    contents = {f"owner/repo/c0ffee/{number}.txt": b"x" * (number % 7) for number in range(20)}
    (mirror / "owner/repo/c0ffee").mkdir(parents=True)
    with downloads.REGISTRY.open("a") as registry:
        for address, content in contents.items():
            (mirror / address).write_bytes(content)
            registry.write(f"{hashlib.sha256(content).hexdigest()}  {address}\n")
    monkeypatch.setenv("TWEETVOTE_MIRROR", url)
    copies = [(address, path.read_bytes()) for address, path in fetch_by_address("owner/*").items()]
    assert copies == list(contents.items())


def test_a_download_is_reused_unless_it_was_damaged(mirror):
    [path] = fetch("johny*")
    path.write_bytes(b"damaged")
    assert fetch("johny*")[0].read_bytes() == CONTENT
    (mirror / ADDRESS).unlink()
    assert fetch("johny*") == [path]
