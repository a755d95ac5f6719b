"""A program that makes a LadybugDB file. It runs the statements on each line of its input, and prints a line.

On a full disk LadybugDB aborts the process that it is in, which must not be a server or a worker.
"""

import json
import sys

import ladybug

if __name__ == "__main__":
    with ladybug.Database(**json.loads(sys.argv[1])) as database, ladybug.Connection(database) as connection:
        for line in sys.stdin:
            try:
                for statement in json.loads(line):
                    connection.execute(statement)
            except RuntimeError as error:
                print(error, file=sys.stderr, flush=True)
                sys.exit(1)
            print(flush=True)
