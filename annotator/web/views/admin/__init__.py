"""The routes of the room `admin`."""
