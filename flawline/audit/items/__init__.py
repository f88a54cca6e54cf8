"""The items of Flawline's own benchmarks, put to their own graders."""
