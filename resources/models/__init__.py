"""Models: how a name resolves, how a call is made, and what is done when it fails."""
