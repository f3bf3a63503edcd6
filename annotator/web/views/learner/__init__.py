"""The routes of the room `learner`."""
