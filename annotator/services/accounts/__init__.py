"""Logins, invitations and API tokens."""
