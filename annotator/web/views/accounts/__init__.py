"""The routes of the room `accounts`."""
