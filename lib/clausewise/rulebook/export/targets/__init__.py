"""One module for each target. It has a function `write(book, options)`, and a template of the same name."""
