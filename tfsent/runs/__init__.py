"""A trained model, its recipe and its folder."""
