"""Rows of cells from a CSV file or a workbook: the one way in for rosters and solo tables."""
