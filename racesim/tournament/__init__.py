"""Many races on all cores, and a table of who did best."""
