"""A program that answers one query that a user wrote, from the embedded store.

Some queries crash LadybugDB, such as one for a date past the year 9999. That must not end a notebook.
"""

import pickle
import sys

from folkgraph.graph.stores.embedded import EmbeddedStore
from folkgraph.schema.errors import FolkgraphError

if __name__ == "__main__":
    workspace, cypher, parameters = pickle.load(sys.stdin.buffer)
    answer: object
    try:
        answer = EmbeddedStore(workspace).snapshot().query(cypher, parameters).by_name()
    except (FolkgraphError, OSError) as error:
        answer = error
    pickle.dump(answer, sys.stdout.buffer)
