"""Messages, grammars and corpora. Nothing here needs torch."""
