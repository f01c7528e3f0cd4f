"""HTTP, mail, FTP and SFTP against the servers of services.py."""

import email
import email.policy
import io
import json
import os
import shutil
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


@needs_servers
class Listings(RunningTest):
    SERVERS = ["FTP", "VSFTPD", "SCRIPTED_FTP", "SFTP"]
    NAMES = ["a b.csv", " leading", "   three", "trailing ", "报表 一.csv", "2020", "12:30 x", "Jan 5 2020 x", "a -> b"]
    NAMES += ["1 Jan  5  2020 y", "total 5", "type=dir; x", "<DIR> x", "-l", "100%25 #?", "a;type=a", "a\\b'c"]
    SIZES = [0, 1, 12, 999, 1000, 2020, 9999, 10000, 123456]

    def setUp(self):
        super().setUp()
        self.remote = Path(tempfile.mkdtemp(dir=SERVED))

    def log_in(self, server):
        login = {**LOGIN, "username": "anonymous"} if server == "VSFTPD" else LOGIN
        return tags(**login, port=port(server), serverport=port(server))

    def get(self, server, binary="Y", **options):
        shutil.rmtree(self.folder / "in", ignore_errors=True)
        (self.folder / "in").mkdir()
        common = tags(targetdirectory="in", **options)
        if server != "SFTP":
            return self.kitchen(
                ("FTP", self.log_in(server) + tags(ftpdirectory=self.remote.name, binary=binary) + common)
            )
        login = tags(servername=HOST, serverport=port("SFTP"), username=port("USER"), usekeyfilename="Y")
        return self.kitchen(("SFTP", login + tags(keyfilename=SERVED / "user", sftpdirectory=self.remote) + common))

    def put(self, server, **options):
        place = tags(localDirectory="out", remoteDirectory=self.remote.name, **options)
        return self.kitchen(("FTP_PUT", self.log_in(server) + place))

    def assert_gets(self, server, files, **options):
        self.assert_succeeded(self.get(server, **options))
        self.assertEqual({path.name: path.read_bytes() for path in (self.folder / "in").iterdir()}, files)

    def fill(self, files):
        for number, (name, content) in enumerate(files.items()):
            (self.remote / name).write_bytes(content)
            if number % 2:
                os.utime(self.remote / name, (10**9, 10**9))

    def test_every_file_is_fetched_and_then_deleted(self):
        files = {f"{size}{age}.csv": b"x" * size for size in self.SIZES for age in "ab"}
        files |= {name: name.encode().ljust(2020) for name in self.NAMES}
        (self.remote / "folder 2020").mkdir()
        (self.remote / "folder 2020/inner").write_bytes(b"inner")
        (self.remote / "to folder").symlink_to("folder 2020")
        for server in self.SERVERS:
            with self.subTest(server):
                self.fill(files)
                self.assert_gets(server, files, remove="Y")
                self.assertEqual(sorted(os.listdir(self.remote)), ["folder 2020", "to folder"])

    def test_a_link_is_its_file(self):
        self.fill({"a -> b": b"1", "c": b"2"})
        for name, target in {"plain": "c", "x -> y": "c", "z": "a -> b"}.items():
            (self.remote / name).symlink_to(target)
        for server in self.SERVERS:
            with self.subTest(server):
                self.assert_gets(server, {"a -> b": b"1", "c": b"2", "plain": b"2", "x -> y": b"2", "z": b"1"})
        (self.remote / "broken").symlink_to("nowhere")
        for server in ["VSFTPD", "SFTP"]:
            self.assert_failed(self.get(server), "broken")

    def test_thousands_of_files(self):
        files = {f"报表 {number}.csv": b"x" * number for number in range(3000)}
        self.fill(files)
        wanted = {name: content for name, content in files.items() if name.endswith("99.csv")}
        for server in self.SERVERS:
            with self.subTest(server):
                self.assert_gets(server, wanted, wildcard=r".*99\.csv")

    def test_an_empty_folder(self):
        for server in self.SERVERS:
            self.assert_gets(server, {})
        self.fill({"LIST": b"450 No files found"})
        self.assert_gets("SCRIPTED_FTP", {})

    def test_the_lists_of_other_servers(self):
        starts = [
            "-rw-r--r--    1 1000     10           2020 Jan 05  2020 ",
            "-rw-r--r--+   1 may      12           1234 May  5 09:05 ",
            "-rw-r--r--. 1 user 1 domain users 12 1234 Dec 31 23:59 ",
            "-rw-r--r--   1 ftp 1234 Jan  5  9:05 ",
            "-rwxrwxrwx owner 1234 JAN 05 2020 ",
            "-rw-r--r--   1 root system 1234 Jan 05 2020  ",
            "-rw-r--r-- 1 张 三 用户 1234 12月 31 05:40 ",
            "-rw-r--r-- 1 a b 1234  1月  5  2020 ",
            "-rw-r--r-- 1 a b 1234  5. Mär 2020  ",
            "-rw-r--r-- 1 a b 1234 déc.  31 05:40 ",
            "-rw-r--r-- 1 a b 1234 2020-01-05 09:05 ",
            "01-05-2020  21:05                 1234 ",
            "01/05/2020  09:05 PM             1,234 ",
        ]
        lines = {f"{number} Jan 5 2020 x": start for number, start in enumerate(starts) if "Jan" in start}
        lines |= {f"{number} 12:30 x": start for number, start in enumerate(starts)}
        files = {name: name.encode() for name in lines}
        others = ["total 12", "drwxr-xr-x 2 a b 4096 Jan 05 2020 .", "crw-rw-rw- 1 a b 1, 3 Jan 05 2020 null"]
        listing = "".join(f"{line}\r\n" for line in others + [start + name for name, start in lines.items()])
        self.fill({**files, "LIST": listing.encode()})
        self.assert_gets("SCRIPTED_FTP", files)

    def test_facts_are_preferred_but_hidden_files_stay_hidden(self):
        facts = (
            b"type=cdir; /a/b\r\nType=File;Size=1;  a\r\ntype=OS.unix=slink:/x y; b\r\n sub\r\ntype=file; .quota\r\n"
        )
        self.fill({" a": b"1", "b": b"2", ".quota": b"3", "MLSD": facts, "LIST": b"total 0\r\n"})
        (self.remote / "sub").mkdir()
        self.assert_gets("SCRIPTED_FTP", {" a": b"1", "b": b"2"})
        for server in ["FTP", "SFTP"]:
            self.assert_gets(server, {".quota": b"3"}, wildcard=r"\..*")

    def test_a_list_that_is_not_whole_or_not_understood_fails(self):
        answers = {
            b"REPORT.CSV;1  2/4  5-JAN-2020 09:05\r\n": "REPORT.CSV;1",
            b"-rw-r--r-- 1 a b 1234 yesterday x\r\n": "yesterday",
            b"-rw-r--r-- 1 a b 1 Jan 05 2020 ../x\r\n": "../x",
            b"lrwxrwxrwx 1 a b 0 Jan 05 2020 a -> b -> c\r\n": "a -> b -> c",
            b"total 1\r\n\0-rw-r--r-- 1 a b 1 Jan 05 2020 x\r\n": "not text",
            b"450 Permission denied": "Permission denied",
            b"226 Transfer done (but failed to open directory).": "failed to open",
            b"226-Output truncated to 2000 matches\r\n226 Done": "truncated",
        }
        for answer, mention in answers.items():
            self.fill({"LIST": answer})
            self.assert_failed(self.get("SCRIPTED_FTP", wildcard="none"), mention)

    def test_a_file_that_is_still_written_is_not_deleted(self):
        for binary in "YN":
            self.fill({"growing": b"a\n" * 10})
            self.assert_failed(self.get("SCRIPTED_FTP", binary, remove="Y"), "“growing” changed")
            self.assertEqual((self.remote / "growing").read_bytes(), b"a\n" * 10 + b"more")

    def test_only_new_files_are_put(self):
        old = {"a.csv": b"x" * 2020, ".hidden": b"old"}
        for server in self.SERVERS[:-1]:
            self.fill(old)
            for name in [*old, server]:
                self.write(f"out/{name}", "new")
            self.assert_succeeded(self.put(server, only_new="Y", binary="Y"))
            self.assertEqual({name: (self.remote / name).read_bytes() for name in old}, old)
            self.assertEqual((self.remote / server).read_text(), "new")

    def test_text_keeps_its_lines(self):
        self.write("out/text", "a\r\n" * 50000 + "b\n\nc")
        for server in self.SERVERS[:-1]:
            with self.subTest(server):
                self.assert_succeeded(self.put(server, binary="N"))
                self.assertEqual((self.remote / "text").read_bytes().count(b"\r\r"), 0)
                self.assert_gets(server, {"text": b"a\n" * 50000 + b"b\n\nc"}, binary="N", remove="Y")


main()
