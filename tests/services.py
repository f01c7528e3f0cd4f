"""Serves HTTP, mail, FTP and SFTP on loopback, plainly and over TLS, from the folder that it is given.

It prints the settings that tests need as NAME=VALUE, closes its output and serves until it is ended.
"""

import getpass
import json
import logging
import os
import signal
import socket
import ssl
import subprocess
import sys
import threading
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import TLS_FTPHandler
from pyftpdlib.servers import FTPServer

HOST = "127.0.0.1"
FOLDER = Path(sys.argv[1])


class Web(BaseHTTPRequestHandler):
    """/echo describes the request. The other paths are named for what they do."""

    protocol_version = "HTTP/1.1"

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body if self.command != "HEAD" else b"")

    def serve(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path.startswith("/echo"):
            request = {"method": self.command, "path": self.path, "body": body.decode("latin-1")}
            self.answer(200, json.dumps({**request, **self.headers}).encode())
        elif self.path == "/secret" and self.headers["Authorization"] != "Basic bGFkbGU6bGFkbGUtc2VjcmV0":
            self.answer(401, WWW_Authenticate='Basic realm="test"')
        elif self.path in ("/hello", "/secret"):
            self.answer(200, "你好".encode("gbk"), Content_Type="text/plain; charset=GBK")
        elif self.path == "/moved":
            self.answer(302, Location="/hello")
        elif self.path.startswith("/silent"):
            time.sleep(120)
        else:
            self.answer(404, b"none")

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_HEAD = serve

    def log_message(self, *arguments):
        pass


class Mailbox:
    """Saves each mail in a folder named for each recipient."""

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        for address in envelope.rcpt_tos:
            (FOLDER / address).mkdir(exist_ok=True)
            (FOLDER / address / uuid.uuid4().hex).write_bytes(envelope.content)
        return "250 OK"


def find_port():
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


def start_web(context=None):
    server = ThreadingHTTPServer((HOST, 0), Web)
    server.handle_error = lambda *arguments: None
    if context:
        server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_port


def start_mail(**options):
    def log_in(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password == b"ladle-secret", handled=False)

    server = Controller(Mailbox(), HOST, find_port(), server_hostname="test", authenticator=log_in, **options)
    server.start()
    return server.port


def start_ftp():
    TLS_FTPHandler.authorizer = DummyAuthorizer()
    TLS_FTPHandler.authorizer.add_user("ladle", "ladle-secret", str(FOLDER), perm="elradfmw")
    TLS_FTPHandler.certfile, TLS_FTPHandler.keyfile = str(FOLDER / "certificate"), str(FOLDER / "key")
    TLS_FTPHandler.auth_failed_timeout = 0
    server = FTPServer((HOST, 0), TLS_FTPHandler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.address[1]


def start_ssh(port):
    for name in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", FOLDER / name], check=True)
    if os.getuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)
    options = {"ListenAddress": HOST, "Port": port, "HostKey": FOLDER / "host", "PidFile": "none", "UsePAM": "yes"}
    options |= {"AuthorizedKeysFile": FOLDER / "user.pub", "StrictModes": "no", "Subsystem": "sftp internal-sftp"}
    options |= {"PasswordAuthentication": "no", "KbdInteractiveAuthentication": "no"}
    (FOLDER / "sshd_config").write_text("".join(f"{name} {value}\n" for name, value in options.items()))
    return subprocess.Popen(["/usr/sbin/sshd", "-D", "-f", FOLDER / "sshd_config"], stdout=subprocess.DEVNULL)


def main():
    logging.disable()
    request = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -addext subjectAltName=IP:{HOST}"
    command = ["openssl", *request.split(), "-keyout", "key", "-out", "certificate"]
    subprocess.run(command, cwd=FOLDER, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(FOLDER / "certificate", FOLDER / "key")
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM, signal.SIGINT])
    settings = {"SERVED": FOLDER, "USER": getpass.getuser(), "HTTP": start_web(), "HTTPS": start_web(context)}
    settings |= {"SMTP": start_mail(tls_context=context), "SMTPS": start_mail(ssl_context=context)}
    settings |= {"FTP": start_ftp(), "SFTP": find_port()}
    ssh = start_ssh(settings["SFTP"])
    print("".join(f"LADLE_TEST_{name}={value}\n" for name, value in settings.items()), end="", flush=True)
    os.close(1)
    signal.sigwait([signal.SIGTERM, signal.SIGINT])
    ssh.kill()
    os._exit(0)


main()
