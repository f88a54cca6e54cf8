"""H03: a block on three friction pads, which stick, slip, lift off and land as it is pushed to and fro."""
