"""The routes of the room `exploring`."""
