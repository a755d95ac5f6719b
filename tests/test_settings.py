import pytest

from folkgraph.schema.errors import FolkgraphError


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[clustering]\ntreshold = 0.9", "clustering: unknown setting 'treshold'; did you mean 'threshold'"),
        ("[Modles]", "unknown setting 'Modles'; did you mean 'models'"),
        ("[clustering]\nthreshold = 7", "clustering.threshold: Input should be less than or equal to 1"),
        ("[clustering]\nthreshold = 0,9", r"is not valid TOML: .*line 2"),
        ('preset = "paper"\nmodels = 3', "models: it should be a table"),
        ('[entities]\nadd = "korean"', "entities.add: it should be a list"),
        ("[entities]\nthreshold = 0.9", r"'threshold' belongs under \[clustering\]"),
        ('[jobs]\npreset = "paper"', "'preset' belongs at the top of the file"),
        ("[server]\nquery_seconds = nan", "server.query_seconds: Input should be a finite number"),
        ("a = " + "[" * 5000, "is not valid TOML"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_setting_is_named(workspace, text, message):
    workspace.settings_file.write_text(text)
    with pytest.raises(FolkgraphError, match=message):
        _ = workspace.settings


def test_settings_saved_by_notepad_are_read(workspace):
    workspace.settings_file.write_bytes(b"\xef\xbb\xbf[clustering]\r\nthreshold = 0.9\r\n")
    assert workspace.settings.clustering.threshold == 0.9


def test_written_settings_win_over_the_preset(workspace):
    workspace.settings_file.write_text('preset = "paper"\n[extraction]\nextractor = "rules"')
    extraction = workspace.settings.extraction
    assert (extraction.extractor, extraction.templates_only) == ("rules", True)
