"""Parity, latency, descriptions and pages."""
