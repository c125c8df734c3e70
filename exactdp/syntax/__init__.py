"""Text, LaTeX and SymPy, in and out."""
