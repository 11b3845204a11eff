"""Install from a wheel and from a git URL, in a clean environment outside the checkout, and use the product."""

import json
import shutil
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tests.browser import driver
from tests.browser.server import ROOT, Server


def check(folder, requirement, browser):
    scripts = folder / "venv/bin"
    pip = [scripts / "python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "uninstall", "--yes", "ncs-workbench"], check=True, stderr=subprocess.DEVNULL)
    subprocess.run([*pip, "install", requirement], check=True, cwd=folder)
    learned = subprocess.run(
        [scripts / "ncs", "learn", "committee.csv", "--json"], cwd=folder, check=True, stdout=subprocess.PIPE
    )
    assert json.loads(learned.stdout)["status"] == "exact"
    subprocess.run([scripts / "ncs", "report", "committee.csv", "-o", "report.html"], cwd=folder, check=True)
    with Server(folder / "server", command=[scripts / "ncs"], cwd=folder) as server:
        listening = [each for each in psutil.Process(server.process.pid).net_connections() if each.status == "LISTEN"]
        assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
        page = driver.visit(browser.new_page(**driver.PROJECTOR), server.url)
        driver.shows(page, "This rule restores all 6 ratings")
        assert "Deploy" not in driver.text_of(page), "the packaged configuration was not read"
        driver.shows(driver.visit(page, f"{server.url}/experiments"), "Recorded")
        page.close()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            direct.open(urllib.request.Request(server.url, headers={"Host": "elsewhere.invalid"}))
        except urllib.error.HTTPError as refusal:
            assert refusal.code in (400, 403)
        else:
            raise AssertionError("a foreign Host header was served")
    print(f"Installed and working: {requirement}")


def main():
    with TemporaryDirectory() as name, driver.chromium() as browser:
        folder = Path(name)
        shutil.copy(ROOT / "ncs_core/examples/committee.csv", folder)
        subprocess.run(
            [sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT], check=True, capture_output=True
        )
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
        check(folder, str(next(folder.glob("*.whl"))), browser)
        check(folder, f"git+{ROOT.as_uri()}", browser)


if __name__ == "__main__":
    main()
