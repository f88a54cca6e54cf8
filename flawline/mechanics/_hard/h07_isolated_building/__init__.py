"""H07: a base-isolated building in two ground pulses, with a yielding storey, a damper and a moat wall."""
