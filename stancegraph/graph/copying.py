"""Copy a whole database into an empty one, with whatever the user has added to it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from stancegraph.cypher.runner import Database

BATCH_NODES = 5_000


def copy(source: Database, target: Database, report: Callable[[str], None]) -> None:
    last = source.run("copy/last_node")[0][0]
    batches = [{"first": n, "last": n + BATCH_NODES - 1} for n in range(0, last + 1, BATCH_NODES)]
    new_ids = np.zeros(last + 1, np.int64)

    def copy_nodes(batch: dict[str, int]) -> None:
        ids, rows = source.run("copy/read_nodes", **batch)[0]
        new_ids[ids] = target.run("copy/write_nodes", rows=rows)[0][0]

    with ThreadPoolExecutor(2) as pool:
        for done, _ in enumerate(pool.map(copy_nodes, batches), start=1):
            report(f"{done / len(batches):.0%} of the nodes")
    # Two writers of relationships would wait for each other's locks.
    for done, batch in enumerate(batches, start=1):
        for kind, starts, ends, values in source.run("copy/read_relationships", **batch):
            starts, ends = new_ids[starts].tolist(), new_ids[ends].tolist()
            target.run(
                "copy/write_relationships", type=kind, starts=starts, ends=ends, values=values
            )
        report(f"{done / len(batches):.0%} of the relationships")
    for (statement,) in (*source.run("copy/constraints"), *source.run("copy/indexes")):
        target.run_users_query(statement, {}, write=True)
    target.run("study/await_indexes")
