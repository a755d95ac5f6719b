import pytest

from folkgraph.schema.errors import FolkgraphError
from folkgraph.training.runs.run_folder import RunFolder, read_record

RUN = {"task": "mlm", "recipe": {}, "data": {}}


def write(draft):
    (draft / "README.md").write_text("the card")


@pytest.mark.parametrize("content", ['{"my": "settings"}', "[]", "not JSON"])
def test_the_users_own_training_json_is_no_record_of_a_run(tmp_path, content):
    (tmp_path / "training.json").write_text(content)
    with pytest.raises(FolkgraphError), RunFolder(tmp_path, RUN).held():
        pass
    assert (tmp_path / "training.json").read_text() == content


def test_files_saved_during_or_after_a_run_are_kept(tmp_path):
    folder, notes = RunFolder(tmp_path, RUN), tmp_path / "README.md"
    with folder.held(), pytest.raises(FolkgraphError, match="would be replaced"):
        notes.write_text("my notes")
        folder.finish(write, {"loss": 1})
    assert notes.read_text() == "my notes"
    notes.unlink()
    with folder.held():
        folder.finish(write, {"loss": 1})
    folder.checkpoint.write_text("mine")
    with folder.held():
        assert (folder.result(), folder.checkpoint.read_text()) == ({"loss": 1}, "mine")


def test_a_run_killed_while_its_files_arrive_replaces_its_own(tmp_path, monkeypatch):
    folder = RunFolder(tmp_path, RUN)
    with folder.held(), monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(type(tmp_path), "rmdir", lambda _: 1 / 0)
        folder.finish(write, {"loss": 1})
    with folder.held():
        folder.finish(write, {"loss": 2})
    assert read_record(tmp_path) == RUN | {"result": {"loss": 2}}
