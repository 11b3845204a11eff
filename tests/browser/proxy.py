"""A real nginx on the loopback address, with the configuration that the docs give."""

import re
import socket
import subprocess
import time
from contextlib import contextmanager

from tests.browser.server import ROOT

_FRAME = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    {paths}
    {server}
}}
"""


def documented() -> str:
    return re.search(r"```nginx\n(.*?)```", (ROOT / "docs/server.md").read_text("utf-8"), re.DOTALL)[1]


@contextmanager
def nginx(program, folder, port, upstream, server):
    """`server` is a block as the docs have it. It gets a certificate of its own, and these two ports."""
    certify = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1"
    subprocess.run(
        [*certify.split(), "-keyout", "key.pem", "-out", "cert.pem"], cwd=folder, check=True, capture_output=True
    )
    server = server.replace("listen 443", f"listen 127.0.0.1:{port}").replace(":8501", f":{upstream}")
    server = server.replace("/etc/ssl/ncs/", f"{folder}/")
    paths = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(_FRAME.format(paths=paths, server=server))
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "errors.log"]) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            assert process.poll() is None, (folder / "errors.log").read_text()
            yield
        finally:
            process.terminate()
