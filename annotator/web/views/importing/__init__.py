"""The routes of the room `importing`."""
