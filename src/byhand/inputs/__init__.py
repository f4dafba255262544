"""Values typed by users, and tables from their files."""
