"""The verbs behind both the command line and the Python API. Each takes a Workspace first."""
