"""Small functions that several test files use."""

from byhand.writers import block_writer


def contents(folder):
    """The bytes of every file in a folder, by its relative path."""
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def fragment(blocks, format, **options):
    """Blocks without a page shell."""
    return block_writer(format, **options)(blocks) + "\n"
