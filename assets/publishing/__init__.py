"""The warehouse and the report, and what they are made from."""
