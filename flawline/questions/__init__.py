"""Questions: any question set, and the way in for the logs of other tools."""
