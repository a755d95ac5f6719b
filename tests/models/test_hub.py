import shutil
from hashlib import sha1

import huggingface_hub.constants
import pytest

from folkgraph.models.download import hub
from folkgraph.models.errors import ModelError
from folkgraph.models.provenance import provenance
from folkgraph.models.roles.embedder import Embedder
from folkgraph.schema.settings.models import ModelSettings
from tests.models.servers import playing

FILES = ["config.json", "tokenizer.json", "chat_template.jinja", "model.safetensors"]


@pytest.fixture
def played(tmp_path, monkeypatch):
    """A hub with one model, and empty caches."""

    def answer(request):
        if server.status != 200:
            return server.status, {}
        commit = "b" * 40 if "b" * 40 in request.path else server.commit
        if "/api/" in request.path:
            return 200, {
                "id": "lab/model",
                "sha": commit,
                "siblings": [{"rfilename": each} for each in FILES],
            }
        return 200, b"{}", {"X-Repo-Commit": commit, "ETag": sha1(request.path.encode()).hexdigest()}

    with playing(answer) as server:
        server.status, server.commit = 200, "a" * 40
        address = server.address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", address)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(huggingface_hub, "model_info", huggingface_hub.HfApi(server.address).model_info)
        monkeypatch.setattr(hub, "cache_folder", lambda: tmp_path / "receipts")
        yield server


def test_a_chat_template_is_downloaded_with_the_model(played):
    assert sorted(path.name for path in hub.fetch("lab/model").iterdir()) == sorted(FILES)


def test_a_cache_key_holds_the_commit_and_downloads_nothing(played):
    def key(name="lab/model"):
        return Embedder(ModelSettings(embedder=name)).fingerprint

    first = key()
    assert [request.path for request in played.requests] == ["/api/models/lab/model"]
    played.commit = "b" * 40
    assert key() == first != key(f"lab/model@{played.commit}")
    shutil.rmtree(hub.cache_folder())  # another machine
    assert key() == key(f"lab/model@{played.commit}") != first


@pytest.mark.parametrize("status", [429, 503])
def test_when_the_hub_is_down_a_whole_cached_model_is_used(played, status):
    folder = hub.fetch("lab/model")
    played.status = status
    shutil.rmtree(hub.cache_folder())
    assert hub.fetch("lab/model") == folder
    shutil.rmtree(hub.cache_folder())
    (folder / "model.safetensors").unlink()
    with pytest.raises(ModelError, match=f"answered {status}"):
        hub.fetch("lab/model")


def test_provenance_has_each_revision_and_no_path():
    copy = hub.fetch(ModelSettings().embedder)
    told = provenance(ModelSettings(embedder=str(copy)))
    assert told["revisions"]["sentiment"] == hub.fetch(ModelSettings().sentiment).name
    assert told["revisions"]["embedder"].startswith("weights:")
    assert str(copy.parent) not in str(told)
