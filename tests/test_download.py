"""Corpora from a server on this machine."""

import hashlib
import io
import socket
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from attrx.corpora.download import HostUnreachable, fetch
from attrx.errors import AttrxError
from attrx.plugin import Corpus, Download, Row
from attrx_sentiment.corpora import CORPORA

DYNASENT = '{"sentence": "Bad.", "gold_label": "negative"}\n{"sentence": "So.", "gold_label": null}\n'
TEXT = b"a line of text\n" * 1000


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        body = zipped({"../escape": "x"}) if self.path == "/escape.zip" else TEXT
        self.send_response(404 if self.path == "/gone" else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:100] if self.path == "/cut" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("ATTRX_HOME", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def corpus(port, path, checksum=None):
    return Corpus("toy", "", "", [Download(f"http://127.0.0.1:{port}{path}", checksum)], lambda paths: ())


def test_a_corpus_is_downloaded_once(server):
    wanted = corpus(server.server_port, "/text", hashlib.sha256(TEXT).hexdigest())
    assert fetch(wanted)[0].read_bytes() == fetch(wanted)[0].read_bytes() == TEXT
    assert server.requests == ["/text"]


@pytest.mark.parametrize(
    ("path", "checksum", "cause"),
    [
        ("/cut", None, "cut off"),
        ("/text", "0" * 64, "checksum"),
        ("/gone", None, "404"),
        ("/escape.zip", None, "leaves its folder"),
    ],
)
def test_a_bad_download_is_named_and_not_kept(server, tmp_path, path, checksum, cause):
    with pytest.raises(AttrxError, match=cause) as raised:
        fetch(corpus(server.server_port, path, checksum))
    assert not isinstance(raised.value, HostUnreachable)
    assert not list(tmp_path.glob("cache/corpora/toy/[!.]*"))


def test_only_a_failed_connection_counts_as_unreachable(server):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(HostUnreachable):
            fetch(corpus(closed.getsockname()[1], "/text"))


def test_an_unwritable_cache_is_named(server, tmp_path):
    (tmp_path / "cache").write_text("a file in the way")
    with pytest.raises(AttrxError, match="cannot write to the cache.*ATTRX_HOME"):
        fetch(corpus(server.server_port, "/text"))


@pytest.mark.parametrize(
    ("name", "file", "content", "expected"),
    [
        ("yelp", "sentiment.train.1", b"so good .\n", [Row("so good .", "positive")]),
        (
            "amazon",
            "reference.0",
            b"bad .\tgood .\n",
            [Row("bad .", "negative", "test"), Row("good .", "negative", "test")],
        ),
        ("sst", "a.zip", zipped({"trees/dev.txt": "(4 (2 A) (4 (3 fine) (2 film)))\n"}), [Row("A fine film", "5")]),
        (
            "dynasent",
            "a.zip",
            zipped({"dynasent-v1.1/dynasent-v1.1-round01-yelp-dev.jsonl": DYNASENT}),
            [Row("Bad.", "negative")],
        ),
        ("yelp_raw", "a.zip", zipped({"yelp.csv": 'stars,text\n1,"Cold,\nlate."\n'}), [Row("Cold,\nlate.", "1")]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_sentiment_corpus_reads_its_format(tmp_path, name, file, content, expected):
    (tmp_path / file).write_bytes(content)
    assert list(next(c for c in CORPORA if c.name == name).read([tmp_path / file])) == expected
