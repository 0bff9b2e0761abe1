"""The camera, the floor and rigid transforms."""
