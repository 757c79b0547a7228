"""Each user's 20 most similar at paper scale: blocked products beside GDS's node similarity.

Both start from the same counts of half-paths. GDS is timed on a twentieth of the users, each
against everyone, and scaled. It is spared its projection, and asked only for the top 20 by cosine.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from settings import PAPER_SCALE

from stancegraph import Study
from stancegraph.cypher.runner import Database
from stancegraph.gnn import pathsim
from stancegraph.gnn.devices import choose_device
from stancegraph.graph import reader, similarity
from stancegraph.server.private import PrivateServer
from stancegraph.synthetic import generate

TIMED_PART = 20


def compare(database, device):
    usage = reader.usage(database)
    started = time.perf_counter()
    passed, written = reader.Reader(database, usage).half_paths("retweets")
    print(f"Cypher counts the half-paths: {time.perf_counter() - started:.1f} s")

    started = time.perf_counter()
    paths = pathsim.multiplied(passed, written, device)
    nearest = pathsim.nearest(passed, written, paths, lambda _: None)
    ours = time.perf_counter() - started
    print(f"torch on {device}: {ours:.1f} s for {nearest.nnz:,} pairs of {passed.shape[0]:,} users")

    some = csr_array(passed.multiply(np.arange(passed.shape[0])[:, None] % TIMED_PART == 0))
    some.eliminate_zeros()
    with similarity.projection(database, some, written) as graph:
        started = time.perf_counter()
        database.run("similar/cosines", graph=graph, top=pathsim.NEIGHBOURS)
        theirs = (time.perf_counter() - started) * TIMED_PART
    print(f"GDS: {theirs:.0f} s; {theirs / ours:.0f} times as long")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    device = choose_device(parser.parse_args().device)
    with tempfile.TemporaryDirectory() as name, Study(Path(name, "study")) as study:
        study.load(generate(**PAPER_SCALE).write(Path(name))["posts"])
        server = PrivateServer(study.folder / "neo4j")
        database = Database(server.address())
        compare(database, device)
        database.close()
        started = time.perf_counter()
        study.similar(device=str(device))
        print(f"`similar`, with reading and writing: {time.perf_counter() - started:.0f} s")


if __name__ == "__main__":
    main()
