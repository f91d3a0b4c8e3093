"""The table editor, and the spreadsheet behaviour that all grids share."""
