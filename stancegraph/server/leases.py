"""Who needs a JVM. A lease is a locked file, so the system ends it when its holder dies."""

import uuid
from pathlib import Path

from filelock import FileLock, Timeout


class Leases:
    """The leases in one folder. Hold `control` to use them, or to start or stop their JVM."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.control = FileLock(folder / "control.lock")
        self.standing = folder / "standing"
        """A lease with no holder: it lasts until it is deleted."""

    def take(self) -> FileLock:
        lease = FileLock(self.folder / f"{uuid.uuid4().hex}.lease", thread_local=False)
        lease.acquire()
        return lease

    def holders(self) -> int:
        count = 0
        for path in self.folder.glob("*.lease"):
            try:
                with FileLock(path, blocking=False):
                    pass
            except Timeout:
                count += 1
            else:
                path.unlink(missing_ok=True)
        return count

    def any(self) -> bool:
        return self.holders() > 0 or self.standing.exists()
