"""WLGCN and its training, on arrays. Importing a module other than `settings` imports torch."""

import os

# By default torch's threads spin while they wait for each other, which makes training ten times
# slower beside another busy process. This is read when torch is first imported.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
# Each step allocates its large tensors afresh. Huge pages spare a fifth of the time in page faults.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
