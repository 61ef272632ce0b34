"""Files in, Manuscript out."""
