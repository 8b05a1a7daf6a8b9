"""How text becomes states: a folder per family, and the one registry."""
