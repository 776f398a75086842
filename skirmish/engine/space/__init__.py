"""Geometry, the spatial index, sight and routes."""
