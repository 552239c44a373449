"""Importing the history that another program has kept."""
