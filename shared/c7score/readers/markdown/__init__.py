"""Markdown, MDX and MyST, with the dialects of site generators."""
