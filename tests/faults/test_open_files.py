"""A server under a low limit of open files, such as macOS's."""

import sys
from contextlib import ExitStack, closing

import pytest

from tests.support.labellers import Client, Labeller
from tests.support.servers import Server

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")


def limited(option):
    return ["sh", "-c", f'ulimit {option} 256 && exec "$@"', "sh"]


def test_300_connections_are_served_under_a_soft_limit_of_256(project, paper):
    person = Labeller(project, "ann", paper)
    with Server(project.folder, launcher=limited("-Sn")) as server, ExitStack() as stack:
        clients = [stack.enter_context(closing(Client(server.port))) for _ in range(300)]
        assert {each.ask("/health")[0] for each in clients} == {200}
        person.label(clients[-1].log_in("ann"))


def test_under_a_hard_limit_connections_wait_and_leave_files_for_the_rest(project, paper):
    person = Labeller(project, "ann", paper)
    with Server(project.folder, launcher=limited("-n")) as server, ExitStack() as stack:
        clients = [stack.enter_context(closing(Client(server.port))) for _ in range(300)]
        for each in clients:
            each.connection.connect()
        server.said("(reached the connection limit)")
        person.label(clients[0].log_in("ann"))
        for each in clients[:200]:
            each.close()
        assert clients[-1].ask("/health")[0] == 200
