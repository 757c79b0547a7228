"""What the default method keeps beside a topic's stances, for `explain` and `shares --by`."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from stancegraph.errors import StudyError
from stancegraph.files import delete, private_folder, replacing
from stancegraph.graph.runs import Run
from stancegraph.steps.folder import Folder


class Details:
    def __init__(self, folder: Folder, run: Run) -> None:
        self._errors = folder.model / f"stance-{run.number}-errors.npy"
        self._reasons = folder.model / f"stance-{run.number}-reasons.parquet"

    @staticmethod
    def keep_only(folder: Folder, runs: Iterable[Run]) -> None:
        kept = {path for run in runs for path in Details(folder, run)._paths()}
        delete(folder.model, "stance-*", but=kept)

    def exist(self) -> bool:
        return all(path.exists() for path in self._paths())

    def write(self, errors: NDArray[np.float32], reasons: pl.DataFrame) -> None:
        private_folder(self._errors.parent)
        with replacing(self._errors) as draft:
            np.save(draft, errors)
        with replacing(self._reasons) as draft:
            reasons.write_parquet(draft, compression="lz4")

    def errors(self) -> NDArray[np.float32]:
        """By source, author in key order, and side."""
        return np.load(self._present(self._errors))

    def reasons(self, key: str) -> pl.DataFrame:
        rows = pl.scan_parquet(self._present(self._reasons), glob=False)
        return rows.filter(pl.col("key") == key).drop("key").collect()

    def _paths(self) -> tuple[Path, Path]:
        return self._errors, self._reasons

    def _present(self, path: Path) -> Path:
        if not path.exists():
            raise StudyError(f"{path} is gone. Run `stancegraph stance`.")
        return path
