import pytest

from folkgraph.extraction.reader import Reader
from folkgraph.schema.settings.root import Settings


@pytest.fixture(scope="session")
def extractor():
    return Reader(Settings(entities={"base": "stereokg"}))


@pytest.fixture(scope="session")
def read(extractor):
    return lambda text: extractor.read_posts([text])[0]
