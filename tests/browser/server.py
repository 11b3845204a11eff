"""Start, kill and restart the real app on the loopback address. Benchmarks import this too."""

import os
import re
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NCS = (sys.executable, "-m", "ncs_core")
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """A server with its store and its log in `folder`. As a context manager it starts, and is killed at the end."""

    def __init__(
        self,
        folder: Path,
        *,
        share: bool = False,
        command: Sequence[object] = NCS,
        cwd: Path = ROOT,
        table: Path | None = None,
        options: Sequence[str] = (),
    ) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.data = folder / "data"
        self.share, self.command, self.cwd, self.table = share, command, cwd, table
        self.options = options
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process: subprocess.Popen[bytes] | None = None
        self._log = folder / "server.log"

    def __enter__(self) -> Server:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    @property
    def log(self) -> str:
        return self._log.read_text(encoding="utf-8")

    @property
    def facilitator_link(self) -> str:
        """The link that the latest start printed."""
        return re.findall(r"\S+/\?key=\S+", self.log)[-1]

    def words(self, new_link: bool) -> list[object]:
        words = [*self.command, "app", *filter(None, [self.table]), "--port", self.port, *["--new-link"] * new_link]
        return [*words, *["--share", "--address", "127.0.0.1"] * self.share, *self.options]

    def start(self, *, new_link: bool = False) -> None:
        words = self.words(new_link)
        env = os.environ | {"NCS_DATA_DIR": str(self.data), "STREAMLIT_SERVER_HEADLESS": "true", "PYTHONUTF8": "1"}
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(list(map(str, words)), cwd=self.cwd, env=env, stdout=log, stderr=log)
        deadline = time.monotonic() + 90
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                _DIRECT.open(f"{self.url}/_stcore/health", timeout=5).close()
                return
            except OSError:
                time.sleep(0.05)
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.log}")

    def kill(self) -> None:
        """Without warning, as a power cut would."""
        if self.process:
            self.process.kill()
            self.process.wait()

    def restart(self, *, new_link: bool = False) -> None:
        self.kill()
        self.start(new_link=new_link)
