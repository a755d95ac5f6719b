import pytest

from folkgraph.workspace.fingerprints import code_fingerprint

fingerprint = code_fingerprint.__wrapped__


@pytest.mark.parametrize(
    ("name", "first", "commented", "changed"),
    [
        (
            "a.py",
            "def f():\n return 1",
            '"""A."""\ndef f():  # b\n    "c"\n    return 1',
            "def f():\n return 2",
        ),
        ("a.toml", 'a = ["b"]', '# c\na = [\n  "b",  # d\n]', 'a = ["#b"]'),
        ("a.txt", "a | b", "# c\n\na | b\n", "a | c"),
    ],
)
def test_a_rule_at_any_depth_counts_and_a_comment_does_not(tmp_path, name, first, commented, changed):
    (file := tmp_path / "rules" / "moved" / name).parent.mkdir(parents=True)
    found = []
    for text in (first, commented, changed):
        file.write_text(text)
        found.append(fingerprint(tmp_path))

    assert found[0] == found[1] != found[2]


def test_a_component_that_has_moved_is_an_error(tmp_path):
    assert fingerprint("folkgraph.workspace") != fingerprint("folkgraph.workspace.files")
    for gone in ("folkgraph.workspace.moved", tmp_path / "moved.toml"):
        with pytest.raises((ModuleNotFoundError, FileNotFoundError)):
            fingerprint(gone)
