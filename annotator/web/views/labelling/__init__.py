"""The routes of the room `labelling`."""
