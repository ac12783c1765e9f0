"""Fetch a corpus once into the cache."""

import hashlib
import http.client
import urllib.error
import urllib.request
import zipfile
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from filelock import FileLock

from attrx.console import progress_bar
from attrx.errors import AttrxError
from attrx.paths import cache_dir
from attrx.plugin import Corpus, Download

_TIMEOUT = 30


class HostUnreachable(AttrxError):
    """No connection at all, as opposed to a host that answers wrongly."""


def fetch(corpus: Corpus) -> list[Path]:
    folder = cache_dir() / "corpora" / corpus.name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):
            return [_cached(download, folder) for download in corpus.downloads]
    except OSError as error:
        raise AttrxError(
            f"cannot write to the cache {folder}: {error.strerror}; set ATTRX_HOME to another folder"
        ) from error


def _cached(download: Download, folder: Path) -> Path:
    name = PurePosixPath(urlsplit(download.url).path).name
    path = folder / f"{hashlib.sha256(repr(download).encode()).hexdigest()[:8]}-{name}"
    if not path.exists():
        partial = path.with_name(path.name + ".part")
        try:
            _transfer(download.url, name, partial)
            _verify(download, partial)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    return path


def _transfer(url: str, name: str, path: Path) -> None:
    try:
        response = urllib.request.urlopen(url, timeout=_TIMEOUT)
    except urllib.error.HTTPError as error:
        raise AttrxError(f"{url} answered {error.code} {error.reason}; pass a local copy with --data") from error
    except urllib.error.URLError as error:
        if isinstance(error.reason, ValueError):  # a bad certificate: the host is there
            raise AttrxError(f"cannot trust {url}: {error.reason}") from error
        raise HostUnreachable(f"cannot reach {urlsplit(url).hostname}") from error
    except (OSError, http.client.HTTPException) as error:
        raise AttrxError(f"the download of {url} was cut off; run the command again") from error
    with response, path.open("wb") as file, progress_bar(f"Downloading {name}", response.length) as advance:
        try:
            while data := response.read(1 << 16):
                advance(file.write(data))
            complete = not response.length
        except (ConnectionError, TimeoutError, http.client.HTTPException):
            complete = False
    if not complete:
        raise AttrxError(f"the download of {url} was cut off; run the command again")


def _verify(download: Download, path: Path) -> None:
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if download.sha256 not in (None, digest):
        raise AttrxError(f"{download.url} has the wrong checksum ({digest[:12]}); pass a trusted copy with --data")
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            for member in archive.namelist():
                parts = PurePosixPath(member.replace("\\", "/"))
                if parts.is_absolute() or ".." in parts.parts:
                    raise AttrxError(f"{download.url} holds a path that leaves its folder ({member}); not using it")
