import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from esbi.core.errors import SetupError
from esbi.nlp import pipeline

NAME = "xx_made_up_sm"


@pytest.fixture(autouse=True)
def release(tmp_path, monkeypatch):
    """An empty cache, no conda, and a local file for the makers' release."""
    monkeypatch.setenv("ESBI_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(pipeline, "_RELEASE", (tmp_path / "model.whl").as_uri())
    return tmp_path / "model.whl"


def test_the_release_is_fetched_once_however_many_ask(release):
    with zipfile.ZipFile(release, "w") as wheel:
        for file in ("config.cfg", "meta.json"):
            wheel.writestr(f"{NAME}/{NAME}-3.8.0/{file}", "")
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
    release.write_bytes(b"cut off")
    with pytest.raises(SetupError, match="spacy download") as raised:
        pipeline.ensure_pipeline(NAME)
    assert str(tmp_path / "cache") in str(raised.value)


def test_a_folder_that_is_not_there_is_not_fetched(tmp_path):
    with pytest.raises(SetupError, match=r"book\.pipeline"):
        pipeline.ensure_pipeline("models/mine", tmp_path)
