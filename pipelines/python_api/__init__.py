"""The other end of `flawline.Project`: the same operations that the command line calls, with results as frames."""
