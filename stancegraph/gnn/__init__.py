"""WLGCN and its training, on arrays. Importing a module other than `settings` imports torch."""

import os

# By default torch's threads spin while they wait for each other, which makes training ten times
# slower beside another busy process. This is read when torch is first imported.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
