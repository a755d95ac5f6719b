import pytest

from folkgraph.extraction.extractor import Extractor
from folkgraph.schema.settings.root import Settings


@pytest.fixture(scope="session")
def extractor():
    return Extractor(Settings())


@pytest.fixture(scope="session")
def read(extractor):
    return lambda text: extractor.read_texts([text])[0]
