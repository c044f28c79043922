"""What the server's tests share."""

import os
import subprocess
import sys
import time

import neo4j
import psutil

from mirlink.server.java import is_alive

START = "import sys; from mirlink.server import Server; print(Server(sys.argv[1]).start().uri)"


def ask(address, query, **parameters):
    """The first column of a query's rows."""
    with neo4j.GraphDatabase.driver(address.uri, auth=(address.user, address.password)) as driver:
        return [record[0] for record in driver.execute_query(query, parameters, database_=address.database).records]


def command(server, code=START, *arguments, **environment):
    """Another command on the same workspace, in a process group of its own as under a shell."""
    return subprocess.Popen(
        [sys.executable, "-c", code, server.workspace, *arguments],
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | environment,
        start_new_session=True,
    )


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


def kill(server):
    process = psutil.Process(server.status()["pid"])
    process.kill()
    wait_for(lambda: not is_alive(process))
