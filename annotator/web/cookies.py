"""The login cookie: confined to this site's path, and to HTTPS wherever that is used."""

from urllib.parse import urlsplit

from flask import Flask, request
from flask.sessions import SecureCookieSessionInterface


class LoginCookies(SecureCookieSessionInterface):
    def __init__(self, public_url: str) -> None:
        public = urlsplit(public_url)
        self.secure_host = public.netloc.lower() if public.scheme == "https" else None

    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root or "/"

    def get_cookie_secure(self, app: Flask) -> bool:
        """Not every proxy says that it was reached by HTTPS."""
        return request.is_secure or request.host.lower() == self.secure_host
