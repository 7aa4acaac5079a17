"""Rule books: their language and matcher, their files, and how they are imported, learned and exported."""
