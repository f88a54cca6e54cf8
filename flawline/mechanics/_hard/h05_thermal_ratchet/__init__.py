"""H05: a loaded beam hangs from four bars, and ratchets towards shakedown as two of them are heated in turn."""
