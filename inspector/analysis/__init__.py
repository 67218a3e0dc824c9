"""Jobs on top of inspections."""
