"""Builds the desktop package for the system that it runs on: `installer/run package`."""
