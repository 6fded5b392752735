"""Text: decoding it, counting its tokens, masking it and fitting it into a budget."""
