"""Results as users see them: terminal text, JSON, LaTeX and plots."""
