"""`flawline.Project`: the commands, from Python."""
