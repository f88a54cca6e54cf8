"""T04: a free beam on a bed that pushes but cannot pull."""
