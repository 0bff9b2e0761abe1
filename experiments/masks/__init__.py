"""The Region Comparison paper's three tasks in its own conditions, and then with one thing changed at a time."""
