"""The routes of the room `schemes`."""
