"""Renderers of report blocks."""
