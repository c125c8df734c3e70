"""Runs proof files, and compares each verdict with the recorded one."""
