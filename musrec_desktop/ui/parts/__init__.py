"""Covers, lists and chips that several views show."""
