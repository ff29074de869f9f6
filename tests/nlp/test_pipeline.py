import json
import ssl
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import certifi
import pytest
import trustme

from esbi.core.errors import SetupError
from esbi.nlp import pipeline
from esbi.nlp.tagger import load_pipeline

NAME = "xx_made_up_sm"


@pytest.fixture(autouse=True)
def release(tmp_path, monkeypatch):
    """An empty cache, no conda, and a local file for the makers' release."""
    monkeypatch.setenv("ESBI_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(pipeline, "_RELEASE", (tmp_path / "model.whl").as_uri())
    return tmp_path / "model.whl"


def publish(release):
    with zipfile.ZipFile(release, "w") as wheel:
        for file in ("config.cfg", "meta.json"):
            wheel.writestr(f"{NAME}/{NAME}-3.8.0/{file}", "")


@pytest.fixture
def authority(tmp_path, monkeypatch):
    """Serves the release over HTTPS, to a Python that has no root certificates."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    monkeypatch.setattr(ssl.SSLContext, "load_default_certs", lambda *_: None)
    monkeypatch.setenv("no_proxy", "*")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        address = f"https://127.0.0.1:{server.server_port}/model.whl"
        monkeypatch.setattr(pipeline, "_RELEASE", address)
        Thread(target=server.serve_forever, args=[0.02]).start()
        yield authority
        server.shutdown()


def test_each_failure_names_its_cause_and_bundled_roots_suffice(authority, release, monkeypatch):
    with pytest.raises(SetupError, match="certificate is not trusted"):
        pipeline.ensure_pipeline(NAME)
    authority.cert_pem.write_to_path(roots := release.with_name("roots.pem"))
    monkeypatch.setattr(certifi, "where", lambda: str(roots))
    with pytest.raises(SetupError, match="404"):
        pipeline.ensure_pipeline(NAME)
    release.write_bytes(b"cut off")
    with pytest.raises(SetupError, match="broke off"):
        pipeline.ensure_pipeline(NAME)
    publish(release)
    assert (pipeline.ensure_pipeline(NAME) / "config.cfg").is_file()


@pytest.mark.parametrize(
    ("declared", "named"),
    [(["numpy>=1", "SudachiPy>=0.5.2,!=0.6.1"], "SudachiPy"), ([], "sudachipy")],
)
def test_a_pipeline_that_needs_another_package_names_it(tmp_path, declared, named):
    import spacy

    spacy.blank("en").to_disk(folder := tmp_path / "japanese")
    config, meta = folder / "config.cfg", folder / "meta.json"
    config.write_text(
        config.read_text().replace("spacy.Tokenizer.v1", "spacy.ja.JapaneseTokenizer")
    )
    config.write_text(config.read_text().replace('lang = "en"', 'lang = "ja"'))
    meta.write_text(json.dumps(json.loads(meta.read_text()) | {"requirements": declared}))
    with pytest.raises(SetupError, match=f"not installed: {named}\\. .* install {named}”"):
        load_pipeline(folder)


def test_the_release_is_fetched_once_however_many_ask(release):
    publish(release)
    with ThreadPoolExecutor(3) as pool:
        [folder] = set(pool.map(pipeline.ensure_pipeline, [NAME] * 3))
    release.unlink()
    assert pipeline.ensure_pipeline(NAME) == folder
    assert sorted(file.name for file in folder.iterdir()) == ["config.cfg", "meta.json"]


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for conda is a script")
def test_conda_is_the_second_route(tmp_path):
    script = tmp_path / "conda"
    script.write_text(
        f"#!{sys.executable}\nimport sys, pathlib\n"
        f"folder = pathlib.Path(sys.argv[sys.argv.index('--prefix') + 1], 'lib', '{NAME}-3.8.0')\n"
        "folder.mkdir(parents=True)\n"
        "(folder / 'config.cfg').touch(), (folder / 'meta.json').touch()\n"
    )
    script.chmod(0o755)
    assert (pipeline.ensure_pipeline(NAME) / "config.cfg").is_file()


def test_with_no_route_the_message_says_where_to_put_it(release, tmp_path):
    with pytest.raises(SetupError, match=r"cannot be reached .* spacy download") as raised:
        pipeline.ensure_pipeline(NAME)
    assert str(tmp_path / "cache") in str(raised.value)


def test_a_folder_that_is_not_there_is_not_fetched(tmp_path):
    with pytest.raises(SetupError, match=r"book\.pipeline"):
        pipeline.ensure_pipeline("models/mine", tmp_path)
