"""The routes of the room `core`."""
