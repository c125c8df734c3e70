"""Finds proofs, witnesses and best constants. No certificate rests on anything here."""
