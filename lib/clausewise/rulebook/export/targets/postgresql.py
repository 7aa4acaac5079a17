from clausewise.rulebook.book import Book
from clausewise.rulebook.export.options import Options
from clausewise.rulebook.export.sql import query


def write(book: Book, options: Options) -> str:
    return query(book, "postgresql", options.table, options.column, options.output_column)
