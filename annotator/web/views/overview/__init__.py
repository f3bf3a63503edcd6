"""The routes of the room `overview`."""
