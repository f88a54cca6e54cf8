"""H09: a leg with a gas spring and an orifice, dropped on soil that it crushes and leaves."""
