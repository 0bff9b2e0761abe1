"""Everything that is read or written: messages, bags, folders, point files and results."""
