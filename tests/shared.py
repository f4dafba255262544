"""Small functions that several test files use."""

from byhand.writers import block_writer


def contents(folder):
    """The bytes of every file in a folder, by its relative path."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def fragment(blocks, format, **options):
    """Blocks without a page shell."""
    return block_writer(format, **options)(blocks) + "\n"
