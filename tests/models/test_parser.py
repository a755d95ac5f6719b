import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from folkgraph.models.roles.parser import Parser, fetch_parser
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.settings.models import ModelSettings
from folkgraph.toolchain import conda

SENTENCES = [["They", "love", "bread", "."], ["It", "is", "a", "long", "way", "home", "."], ["Yes"]]


def test_a_parse_is_the_same_alone_and_in_a_batch():
    own = Parser(ModelSettings())
    together = own.parse(SENTENCES)
    assert (together[0].relations, together[0].heads) == (["nsubj", "ROOT", "dobj", "punct"], [1, 1, 1, 1])
    for words, parse in zip(SENTENCES, together, strict=True):
        assert np.array_equal(own.parse([words])[0].scores, parse.scores)


def test_two_first_uses_download_once_and_then_need_no_network(tmp_path, monkeypatch):
    monkeypatch.setattr(conda, "user_cache_path", lambda name: tmp_path)
    reports = []
    with ThreadPoolExecutor() as pool:
        (folder,) = set(
            pool.map(fetch_parser, ["en_core_web_sm"] * 2, [lambda *report: reports.append(report)] * 2)
        )
    assert sum(done == total for _, done, total in reports) == 1
    monkeypatch.setitem(sys.modules, "rattler", None)
    assert fetch_parser("en_core_web_sm") == folder
    assert Parser(ModelSettings(parser=str(folder))).parse(SENTENCES)[0].tags[:2] == ["PRP", "VBP"]


def test_a_parser_that_cannot_be_had_is_named_with_its_setting(tmp_path):
    for name in ("stanza", str(tmp_path)):
        with pytest.raises(FolkgraphError, match=rf"the parser {name} .*`parser` under \[models\]"):
            Parser(ModelSettings(parser=name)).parse(SENTENCES)
