"""The login cookie: confined to this site's path, and to HTTPS wherever that is used."""

from copy import deepcopy
from typing import Any
from urllib.parse import urlsplit

from cachetools.func import ttl_cache
from flask import Flask, Request, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from itsdangerous import BadSignature


class LoginCookies(SecureCookieSessionInterface):
    def __init__(self, public_url: str) -> None:
        public = urlsplit(public_url)
        self.secure_host = public.netloc.lower() if public.scheme == "https" else None

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession:
        cookie = request.cookies.get(self.get_cookie_name(app))
        try:
            return self.session_class(deepcopy(self._verified(app, cookie)) if cookie else None)
        except BadSignature:
            return self.session_class()

    @ttl_cache(maxsize=256, ttl=60)
    def _verified(self, app: Flask, cookie: str) -> Any:
        """Remembered, as it is a tenth of a save. Whether the login holds is asked every time."""
        serializer = self.get_signing_serializer(app)
        assert serializer
        return serializer.loads(cookie, int(app.permanent_session_lifetime.total_seconds()))

    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root or "/"

    def get_cookie_secure(self, app: Flask) -> bool:
        """Not every proxy says that it was reached by HTTPS."""
        return request.is_secure or request.host.lower() == self.secure_host
