"""Say what has run out. Each library, and Neo4j, has words of its own for that."""

import tempfile

HEAP_VARIABLE = "STANCEGRAPH_HEAP"
DISK = ("No space left on device", "Disk quota exceeded", "not enough space on the disk")
HEAP = ("java.lang.OutOfMemory", "Java heap space", "GC overhead", "not enough memory to perform")
HEAP_POOL = ("dbms.memory.transaction.total.max", "exceeds current free memory")
GPU = ("CUDA out of memory", "CUDA error: out of memory", "MPS backend out of memory")
MEMORY = ("MemoryError:", "can't allocate memory", "Cannot allocate memory")


def shortage(words: str) -> str | None:
    """What to tell the user, if these words of a failure are about one."""
    advice = {
        DISK: (
            f"The disk is full: the study's, the output's or that of {tempfile.gettempdir()} "
            "(TMPDIR). Free some space, and run the command again."
        ),
        GPU: "The GPU ran out of memory. Close what else uses it, or add --device cpu.",
        HEAP + HEAP_POOL: (
            "Neo4j ran out of heap memory. Stop it, give it more with a setting such as "
            f"{HEAP_VARIABLE}=8g (on your own server, server.memory.heap.max_size), and run the "
            "command again."
        ),
        MEMORY: "Out of memory. Close other programs, or narrow the study with a `filter`.",
    }
    return next((said for signs, said in advice.items() if any(s in words for s in signs)), None)
