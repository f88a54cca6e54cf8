"""The options of runs, which the command line and the Launchpad both fill."""
