"""What a verdict rests on. Imports only the standard library and python-flint."""
