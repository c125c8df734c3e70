"""Finite objects from the papers: channels, codes, queries and decoders."""
