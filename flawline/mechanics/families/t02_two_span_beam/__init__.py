"""T02: a two-span beam with settlement, plastic hinges and shakedown."""
