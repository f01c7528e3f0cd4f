"""HTTP, mail, FTP and SFTP against the servers of services.py."""

import email
import email.policy
import io
import json
import os
import signal
import ssl
import struct
import subprocess
import tempfile
import unittest
import uuid
import zipfile
from pathlib import Path

from jobs import tags, transformation
from running import RunningTest, rows
from tap import main

HOST = "127.0.0.1"
SERVED = Path(os.environ.get("LADLE_TEST_SERVED", ""))
LOGIN = {"servername": HOST, "username": "ladle", "password": "ladle-secret"}
RESULT = f"<result>{tags(name='body', code='status')}</result>"
needs_servers = unittest.skipUnless("LADLE_TEST_SERVED" in os.environ, "Run this through build-aux/with-servers")


def port(name):
    return os.environ[f"LADLE_TEST_{name}"]


def url(path, scheme="HTTP"):
    return f"{scheme.lower()}://{HOST}:{port(scheme)}{path}"


def pairs(outer, inner, field):
    return f"<{outer}><{inner}>{tags(field=field, name=field)}</{inner}></{outer}>"


@needs_servers
class Web(RunningTest):
    def test_rest_sends_headers_and_parameters(self):
        options = (
            tags(url=url("/echo?a=1"), method="DELETE")
            + pairs("headers", "header", "Key")
            + pairs("parameters", "parameter", "q")
        )
        (row,) = self.output(
            rows(Key="k", q="北 &"), ("Rest", options + pairs("matrixParameters", "matrixParameter", "q") + RESULT)
        )
        request = json.loads(row[2])
        self.assertEqual(
            [request[key] for key in ("method", "Key", "path")],
            ["DELETE", "k", "/echo;q=%E5%8C%97%20%26?a=1&q=%E5%8C%97+%26"],
        )

    def test_a_value_cannot_add_a_header(self):
        step = "Rest", tags(url=url("/echo"), method="GET") + pairs("headers", "header", "Key") + RESULT
        self.assert_failed(self.pan(rows(Key="k\nMore: 1"), step), "line break", "Key")

    def test_logging_in_and_statuses(self):
        for kind in ["HTTP", "Rest"]:
            step = kind, tags(url=url("/secret"), httpLogin="ladle", httpPassword="ladle-secret") + RESULT
            self.assertEqual(self.output(rows(n=1), step), [["1", "你好", "200"]])
            self.assertEqual(self.output(rows(n=1), (kind, tags(url=url("/gone")) + RESULT)), [["1", "none", "404"]])
        self.assert_failed(self.pan(rows(n=1), ("HTTP", tags(url=url("/secret")))), "401")
        self.assert_failed(self.pan(rows(n=1), ("HTTP", tags(url=f"file://{self.folder}/main.ktr"))), "http://")

    def test_tls_is_verified(self):
        address = tags(url=url("/hello", "HTTPS")) + RESULT
        self.assert_failed(self.pan(rows(n=1), ("Rest", address)), "certificate")
        der = ssl.PEM_cert_to_DER_cert((SERVED / "certificate").read_text())
        self.write(
            "store.jks", struct.pack(">IIIIH1sQH5sI", 0xFEEDFEED, 2, 1, 2, 1, b"a", 0, 5, b"X.509", len(der)) + der
        )
        self.assertEqual(self.output(rows(n=1), ("Rest", address + tags(trustStoreFile="store.jks")))[0][1], "你好")

    def test_a_silent_server_times_out_or_is_stopped(self):
        step = "HTTP", tags(url=url("/silent?key=ladle-secret"), connectionTimeout=300, socketTimeout=300)
        self.assert_failed(self.pan(rows(n=1), step), "silent for 0.3 seconds")
        self.write("main.ktr", transformation(rows(n=1), ("Rest", tags(url=url("/silent")))))
        with subprocess.Popen(
            [os.environ["LADLE_PAN"], "-file=main.ktr"], cwd=self.folder, stdout=subprocess.PIPE, text=True
        ) as pan:
            next(line for line in pan.stdout if "s0.0 - Finished" in line)
            pan.send_signal(signal.SIGTERM)
            self.assertEqual(pan.wait(30), 1)

    def test_a_failed_download_leaves_the_file(self):
        self.write("up", "a=1")
        self.assert_succeeded(
            self.kitchen(
                ("WEBSERVICE_AVAILABLE", tags(url=url("/hello"))),
                ("HTTP", tags(url=url("/echo"), uploadfilename="up", targetfilename="got")),
            )
        )
        self.assert_failed(self.kitchen(("HTTP", tags(url=url("/gone"), targetfilename="got"))), "404")
        self.assertEqual(json.loads((self.folder / "got").read_text())["body"], "a=1")


@needs_servers
class Mail(RunningTest):
    def setUp(self):
        super().setUp()
        self.to = f"{uuid.uuid4().hex}@example.org"
        self.letter = {"server": HOST, "port": port("SMTP"), "destination": self.to, "replyto": "etl@example.org"}

    def receive(self):
        (path,) = (SERVED / self.to).iterdir()
        content = path.read_bytes()
        path.unlink()
        return email.message_from_bytes(content, policy=email.policy.default)

    def test_a_job_sends_its_files(self):
        self.write("报表.csv", "北京")
        files = "ADD_RESULT_FILENAMES", f"<fields><field>{tags(name='报表.csv')}</field></fields>"
        options = (
            tags(**self.letter, subject="每日同步" * 9, comment="完成", replytoname="数据组", include_files="Y")
            + f"<filetypes>{tags(filetype='GENERAL')}</filetypes>"
        )
        self.assert_succeeded(self.kitchen(files, ("MAIL", options)))
        mail = self.receive()
        self.assertEqual((mail["Subject"], mail["From"]), ("每日同步" * 9, "数据组 <etl@example.org>"))
        self.assertRegex(mail.get_body().get_content(), "^完成\n\nJob: main")
        self.assertEqual(
            [(part.get_filename(), part.get_payload(decode=True).decode()) for part in mail.iter_attachments()],
            [("报表.csv", "北京")],
        )
        self.assert_succeeded(self.kitchen(files, ("MAIL", options + tags(zip_files="Y", zip_name="all.zip"))))
        (packed,) = self.receive().iter_attachments()
        self.assertEqual(zipfile.ZipFile(io.BytesIO(packed.get_content())).namelist(), ["报表.csv"])

    def test_both_kinds_of_tls_are_verified(self):
        for kind, name, logs_in in [("TLS", "SMTP", "Y"), ("SSL", "SMTPS", "N")]:
            security = {
                "use_secure_auth": "Y",
                "secureconnectiontype": kind,
                "use_auth": logs_in,
                "auth_user": "ladle",
                "auth_password": "ladle-secret",
            }
            entry = "MAIL", tags(**{**self.letter, "port": port(name)}, **security, subject=kind)
            self.environment.pop("SSL_CERT_FILE", None)
            self.assert_failed(self.kitchen(entry), "certificate")
            self.environment["SSL_CERT_FILE"] = SERVED / "certificate"
            self.assert_succeeded(self.kitchen(entry))
            self.assertEqual(self.receive()["Subject"], kind)

    def test_a_value_cannot_add_a_header(self):
        values = {
            **self.letter,
            "subject": "a\nBcc: other@example.org",
            "replytoname": 'b"\nMore: 1',
            "comment": "x\n.\ny",
        }
        step = "Mail", tags(**{name: name for name in values})
        self.assert_succeeded(self.pan(rows(values), step))
        mail = self.receive()
        self.assertEqual(
            (mail["Subject"], mail["Bcc"], mail["More"], mail.get_body().get_content()),
            ("a Bcc: other@example.org", None, None, "x\n.\ny\n\n"),
        )
        self.assert_failed(self.pan(rows({**values, "destination": f"{self.to}\nMore:1"}), step), "not a mail address")

    def test_the_validator_asks_the_server(self):
        step = "MailValidator", tags(
            emailfield="to",
            resultfieldname="ok",
            errorsFieldName="why",
            smtpCheck="Y",
            defaultSMTP=f"{HOST}:{port('SMTP')}",
            emailSender="etl@example.org",
        )
        found = self.output(rows({"to": self.to}, {"to": "nobody@example.org"}), step)
        self.assertEqual(
            [[row[1], row[2].strip()] for row in found], [["Y", ""], ["N", "The mail server answers: 550 No such user"]]
        )


@needs_servers
class Transfers(RunningTest):
    NAMES = ['a "b".csv', "报表 1.csv"]

    def setUp(self):
        super().setUp()
        self.remote = Path(tempfile.mkdtemp(dir=SERVED))
        for name in [*self.NAMES, "other.txt"]:
            self.write(f"out/{name}", name + "\r\n")
        (self.folder / "in").mkdir()

    def assert_holds(self, folder, names):
        self.assertEqual(
            {path.name: path.read_bytes().decode() for path in folder.iterdir() if path.is_file()},
            {name: name + "\r\n" for name in names},
        )

    def test_ftp_there_and_back(self):
        put = tags(
            **LOGIN,
            serverport=port("FTP"),
            localDirectory="out",
            remoteDirectory=self.remote.name,
            wildcard=r".*\.csv",
            binary="Y",
            remove="Y",
        )
        get = tags(
            **LOGIN, port=port("FTP"), ftpdirectory=f"/{self.remote.name}", targetdirectory="in", binary="Y", active="Y"
        )
        self.assert_succeeded(
            self.kitchen(
                ("FTP_PUT", put), ("FTP", get + tags(movefiles="Y", movetodirectory="done", createmovefolder="Y"))
            )
        )
        self.assert_holds(self.folder / "in", self.NAMES)
        self.assert_holds(self.folder / "out", ["other.txt"])
        self.assert_holds(self.remote / "done", self.NAMES)
        self.assert_succeeded(
            self.kitchen(("FTP", get.replace(self.remote.name, f"{self.remote.name}/done") + tags(remove="Y")))
        )
        self.assert_holds(self.remote / "done", [])
        self.assert_failed(self.kitchen(("FTP", get.replace("ladle-secret", "wrong"))), "530")

    def test_ftps_is_verified(self):
        put = "FTPS_PUT", tags(
            **LOGIN,
            serverport=port("FTP"),
            localDirectory="out",
            remoteDirectory=self.remote.name,
            binary="Y",
            connection_type="AUTH_TLS_FTP_CONNECTION",
        )
        self.assert_failed(self.kitchen(put), "certificate")
        self.environment["SSL_CERT_FILE"] = SERVED / "certificate"
        self.assert_succeeded(self.kitchen(put))
        self.assert_holds(self.remote, [*self.NAMES, "other.txt"])

    def test_sftp_there_and_back(self):
        server = tags(
            servername=HOST,
            serverport=port("SFTP"),
            username=port("USER"),
            usekeyfilename="Y",
            keyfilename=SERVED / "user",
            sftpdirectory=self.remote / "new",
        )
        put = "SFTPPUT", server + tags(
            localdirectory="out",
            createRemoteFolder="Y",
            aftersftpput="move",
            destinationfolder="sent",
            createdestinationfolder="Y",
        )
        get = "SFTP", server + tags(targetdirectory="in", wildcard=r".*\.csv", remove="Y")
        self.assert_succeeded(self.kitchen(put, get))
        self.assert_holds(self.folder / "in", self.NAMES)
        self.assert_holds(self.folder / "sent", [*self.NAMES, "other.txt"])
        self.assert_holds(self.remote / "new", ["other.txt"])
        self.write(".ssh/known_hosts", f"[{HOST}]:{port('SFTP')} {(SERVED / 'user.pub').read_text()}")
        self.assert_failed(self.kitchen(get), "key")


main()
