"""Errors whose message is meant for the person using the product."""


class UserError(Exception):
    """A mistake that the user can mend. The message names the cause and the remedy."""


class NotFoundError(UserError):
    """The thing asked for does not exist, or is not this person's to see."""


class ForbiddenError(UserError):
    """This person may not do this."""
