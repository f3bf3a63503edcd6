"""The routes of the room `exports`."""
