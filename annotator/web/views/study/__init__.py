"""The routes of the room `study`."""
