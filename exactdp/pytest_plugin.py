"""Lets pytest collect proof files."""
