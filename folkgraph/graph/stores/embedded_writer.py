"""A program that runs the statements on its input in a new LadybugDB file, printing a line for each.

On a full disk LadybugDB aborts the process that it is in, which must not be a server or a worker.
"""

import json
import sys

import ladybug

if __name__ == "__main__":
    options, statements = json.load(sys.stdin)
    with ladybug.Database(**options) as database, ladybug.Connection(database) as connection:
        for statement in statements:
            try:
                connection.execute(statement)
            except RuntimeError as error:
                print(error, file=sys.stderr, flush=True)
                sys.exit(1)
            print(flush=True)
