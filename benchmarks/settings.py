"""What the benchmarks share."""

import logging
import os
import sys
from pathlib import Path

from stancegraph.progress import log

PAPER_SCALE = {"users": 40_000, "posts": 2_200_000, "hashtags": 150_000}

log.setLevel(logging.WARNING)


def data_folder():
    if "STANCEGRAPH_DATA" not in os.environ:
        sys.exit("Set STANCEGRAPH_DATA to the folder of real collections.")
    return Path(os.environ["STANCEGRAPH_DATA"])
