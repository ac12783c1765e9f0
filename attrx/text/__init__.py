"""Lines, sentences and words, and edits back onto the string. Imports no tensor library."""
