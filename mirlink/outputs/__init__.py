"""Rows and frames to text and files, in which what users named stays text."""
