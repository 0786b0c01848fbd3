import asyncio
import multiprocessing
import os
import pathlib
import pty
import socket
import tempfile
import threading
import urllib.request
from http.server import HTTPServer, SimpleHTTPRequestHandler


def test_a_server_on_loopback_answers():
    server = HTTPServer(("127.0.0.1", 0), SimpleHTTPRequestHandler)
    threading.Thread(target=server.handle_request).start()
    assert (
        urllib.request.urlopen(f"http://localhost:{server.server_port}").status == 200
    )


def test_a_unix_socket_carries_bytes(tmp_path):
    path = str(tmp_path / "socket")
    server, client = (
        socket.create_server(path, family=socket.AF_UNIX),
        socket.socket(socket.AF_UNIX),
    )
    client.connect(path)
    client.send(b"x")
    assert server.accept()[0].recv(1) == b"x"


def test_a_pool_of_processes_works():
    assert multiprocessing.Pool(2).map(abs, [-1, -2]) == [1, 2]


def test_temporary_files_can_be_written():
    assert pathlib.Path("/tmp/x").write_text("x") == 1
    with tempfile.TemporaryFile() as file:
        assert file.write(b"x") == 1


def test_a_terminal_can_be_opened():
    assert os.isatty(pty.openpty()[1])


def test_asyncio_can_start_a_process():
    async def run():
        return await (await asyncio.create_subprocess_exec("true")).wait()

    assert asyncio.run(run()) == 0


def test_the_machine_knows_its_own_name():
    assert socket.gethostbyname(socket.gethostname()) == "127.0.0.1"
