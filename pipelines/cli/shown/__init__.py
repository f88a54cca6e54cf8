"""How results are shown, where that takes more than a few lines or serves several commands."""
