"""Tier 3: test reports on structures whose regimes interact, so that only following the history gives the answers."""
