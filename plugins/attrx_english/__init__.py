"""What the tense and length plugins share: English corpora and a rough reading of clauses."""
