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
from pyftpdlib.handlers import FTPHandler, TLS_FTPHandler
from pyftpdlib.ioloop import IOLoop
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


class Scripted(FTPHandler):
    """Where a folder has a file named for a command, that file is the answer: a list, or a reply that starts with
    its code. Otherwise MLSD is unknown, and LIST is that of IIS. A file named "growing" grows once it is sent."""

    def answer(self, command, path):
        script = Path(path, command)
        if not script.exists():
            return False
        text = script.read_bytes()
        if text[:3].isdigit() and text[3:4] in (b" ", b"-"):
            self.script_reply(text.decode())
        else:
            self.push_dtp_data(text, cmd=command)
        return True

    def script_reply(self, reply):
        if reply.startswith("226"):
            self.closing_reply = reply
            self.push_dtp_data(b"\r\n", cmd="LIST")
        else:
            self.respond(reply)

    def respond(self, resp, **options):
        super().respond(vars(self).pop("closing_reply", resp) if resp.startswith("226") else resp, **options)

    def ftp_MLSD(self, path):
        if not self.answer("MLSD", path):
            self.respond("500 Command not understood.")

    def ftp_LIST(self, path):
        def describe(entry):
            when = time.strftime("%m-%d-%y  %I:%M%p", time.gmtime(entry.stat().st_mtime))
            size = "      <DIR>         " if entry.is_dir() else f"{entry.stat().st_size:20}"
            return f"{when} {size} {entry.name}\r\n"

        if not self.answer("LIST", path):
            self.push_dtp_data("".join(map(describe, Path(path).iterdir())).encode(), cmd="LIST")

    def on_file_sent(self, file):
        if Path(file).name == "growing":
            with open(file, "a") as growing:
                growing.write("more")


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


def start_ftp(handler):
    handler.authorizer = DummyAuthorizer()
    handler.authorizer.add_user("ladle", "ladle-secret", str(FOLDER), perm="elradfmw")
    handler.certfile, handler.keyfile = str(FOLDER / "certificate"), str(FOLDER / "key")
    handler.auth_failed_timeout = 0
    server = FTPServer((HOST, 0), handler, ioloop=IOLoop())
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.address[1]


def start_vsftpd(port):
    """It has no MLSD."""
    options = {"listen_address": HOST, "listen_port": port, "anon_root": FOLDER, "anon_world_readable_only": "NO"}
    options |= dict.fromkeys(["listen", "run_as_launching_user", "anonymous_enable", "write_enable"], "YES")
    options |= dict.fromkeys(["anon_upload_enable", "anon_other_write_enable"], "YES")
    (FOLDER / "vsftpd.conf").write_text("".join(f"{name}={value}\n" for name, value in options.items()))
    return subprocess.Popen(["/usr/sbin/vsftpd", FOLDER / "vsftpd.conf"], stdout=subprocess.DEVNULL)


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
    settings |= {"FTP": start_ftp(TLS_FTPHandler), "SCRIPTED_FTP": start_ftp(Scripted)}
    settings |= {"VSFTPD": find_port(), "SFTP": find_port()}
    vsftpd = start_vsftpd(settings["VSFTPD"])
    ssh = start_ssh(settings["SFTP"])
    print("".join(f"LADLE_TEST_{name}={value}\n" for name, value in settings.items()), end="", flush=True)
    os.close(1)
    signal.sigwait([signal.SIGTERM, signal.SIGINT])
    ssh.kill()
    vsftpd.kill()
    os._exit(0)


main()
