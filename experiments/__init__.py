"""The methods that the two papers compare theirs with. Not part of the installed package."""
