"""Tables and a floor plan from people.jsonl, made in one pass."""
