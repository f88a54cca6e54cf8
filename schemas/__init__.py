"""What data must look like: settings, stored formats, tables and their checks."""
