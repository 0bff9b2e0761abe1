"""The `depth-people` command line: one module a command."""
