"""A small database on PostgreSQL, and a file that connects to it."""

import os
import subprocess

PORT = os.environ.get("LADLE_TEST_POSTGRESQL_PORT")
DOCUMENT = f"""<?xml version="1.0" encoding="UTF-8"?>
<transformation><info><name>shop</name><parameters>
<parameter><name>TABLE</name><default_value>shop.orders</default_value></parameter>
</parameters></info>
<connection><name>shop</name><type>POSTGRESQL</type><server>127.0.0.1</server><port>{PORT}</port>
<database>postgres</database><username>ladle</username><password>ladle-secret</password></connection>
<order/></transformation>"""
SHOP = """DROP SCHEMA IF EXISTS shop CASCADE; CREATE SCHEMA shop;
CREATE TABLE shop.orders (id integer PRIMARY KEY, city varchar(20), note text);
INSERT INTO shop.orders SELECT n, '城市' || n % 7, (ARRAY[' a ', '', NULL, '=1+1'])[1 + (n - 1) % 4]
FROM generate_series(1, 5000) n"""


def psql(sql):
    address = f"postgresql://ladle@127.0.0.1:{PORT}/postgres"
    environment = {**os.environ, "PGPASSWORD": "ladle-secret"}
    command = ["psql", "-XAtq", address, "-c", sql]
    return subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stdout
