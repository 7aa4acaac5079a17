"""One module for each target, with a function `write(book, options)` and a template of the same name."""
