"""Starts and drives the programs under test."""
