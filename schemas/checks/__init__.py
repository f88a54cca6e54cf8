"""What a table must satisfy before it is written: pandera checks its shape, and Great Expectations its content."""

import os

os.environ["GX_ANALYTICS_ENABLED"] = "false"
