"""H01: a portal frame is swayed back and forth, with hinges that form and lock in turn, and P-Δ."""
