"""The routes of the room `papers`."""
