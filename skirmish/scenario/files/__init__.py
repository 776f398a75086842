"""Reading and writing scenarios and rosters."""
