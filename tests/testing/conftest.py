# Loaded now, because pytester unloads whatever a run inside it imports first.
import exactdp.search.decide
import exactdp.testing.proof_files  # noqa: F401
