"""From raw text to ids: folding, the lexicon, and the tokenizer as a graph of builtin ops."""
