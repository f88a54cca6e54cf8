"""The one builder of tables: their inputs, checks, commit and freshness, and what the UI shows of them."""
