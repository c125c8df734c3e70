"""Finds proofs, witnesses and best constants. Nothing here is trusted."""
