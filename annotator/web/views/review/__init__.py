"""The routes of the room `review`."""
