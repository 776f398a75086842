"""Results as sentences, tables, spreadsheets, plots and pages."""
