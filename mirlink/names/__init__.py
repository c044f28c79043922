"""The one resolver of names, for loading and for commands. docs/names.md states its rules.

Nothing here imports pandas or the driver, so that looking a name up stays quick.
"""
