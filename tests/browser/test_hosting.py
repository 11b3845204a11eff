import os
import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
import segno
from playwright.sync_api import expect

from ncs_core.study.file import study_from_json
from tests.browser import driver
from tests.browser.driver import PHONE, click, shows, text_of
from tests.browser.proxy import documented, nginx
from tests.browser.server import ROOT, Server, free_port

COMMITTEE = ROOT / "ncs_core/examples/committee.csv"
TRUSTING = {"ignore_https_errors": True}


@pytest.fixture
def behind(browser, tmp_path):
    """Starts the app and nginx, and gives the app's server and its public address."""
    program = shutil.which("nginx", path=os.pathsep.join([os.environ["PATH"], str(Path(sys.executable).parent)]))
    if program is None:
        (pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip)("nginx is not on PATH")

    @contextmanager
    def start(configuration, *options):
        url = f"https://127.0.0.1:{(port := free_port())}/ncs"
        with (
            Server(tmp_path, options=["--public-url", url, *options]) as server,
            nginx(program, tmp_path, port, server.port, configuration),
        ):
            yield server, url
        assert "Traceback" not in server.log

    return start


@pytest.mark.parametrize("path", ["", "/"], ids=["path kept", "path taken off"])
def test_every_link_cookie_and_role_holds_behind_https_and_a_sub_path(behind, visitor, path):
    with behind(documented().replace(":8501;", f":8501{path};")) as (server, url):
        host, phone, member, student = (visitor(**TRUSTING | kind) for kind in ({}, PHONE, PHONE, {}))
        failed = []
        host.on("response", lambda answer: answer.status >= 400 and failed.append(answer.url))
        assert phone.goto(f"{url}/").status == phone.goto(f"{url}/studies").status == 403
        assert server.facilitator_link.startswith(f"{url}/?key=")
        driver.visit(host, server.facilitator_link)
        assert host.url == f"{url}/"
        key = next(each for each in host.context.cookies() if each["name"] == "ncs_key")
        assert (key["secure"], key["httpOnly"], key["path"]) == (True, True, "/ncs")
        driver.upload(host, COMMITTEE)
        host.locator(".js-plotly-plot").wait_for()
        click(host, "Download")
        assert study_from_json(driver.download(host, "Study file")).study.name == "committee"
        host.keyboard.press("Escape")
        assert not failed

        link = driver.open_room(host)
        drawn = host.evaluate(
            "async () => (await fetch(document.querySelector('[data-testid=stImage] img').src)).text()"
        )
        assert link.startswith(f"{url}/?join=") and segno.make(link).svg_inline(scale=6).split(' d="')[1][:200] in drawn
        driver.join(phone, link, "Ann")
        assert phone.url == f"{url}/vote"
        driver.choose(host, "Project under discussion", "Night buses")
        driver.vote(phone, "Night buses", "★★")
        assert "Your studies" not in text_of(driver.visit(phone, f"{url}/studies"))

        driver.visit(host, f"{url}/round")
        click(host, "Make 1 personal link")
        driver.choose(host, "Member", "Ann")
        shows(driver.visit(member, host.locator(".st-key-personal-link code").inner_text().strip()), "1 of 25 done")
        driver.go_to(host, "Class")
        click(host, "Open the class")
        driver.visit(student, f"{driver.participant_link(host)}&step=3".replace("/ncs/?", "/ncs?"))
        assert student.url == f"{url}/lesson?step=3"
        shows(student, "is the coalition sufficient?")


def test_without_cookies_an_open_demo_gives_each_tab_a_study_that_is_not_kept(behind, visitor):
    stripping = 'proxy_set_header Cookie ""; proxy_hide_header Set-Cookie; proxy_http_version'
    with behind(documented().replace("proxy_http_version", stripping), "--demo") as (_, url):
        first, second = (driver.visit(visitor(**TRUSTING), f"{url}/") for _ in range(2))
        assert not first.context.cookies()
        shows(first, "Your work is not kept.")
        driver.upload(first, COMMITTEE)
        driver.edit_cell(first, 0, 3, "421")
        assert study_from_json(driver.download(first, "Study file")).study.table.scores[0, 0] == 421
        driver.go_to(second, "Studies")
        assert "committee" not in text_of(second)
        expect(second.get_by_role("link", name="Room")).to_have_count(0)


def test_streamlit_run_with_a_listed_host_and_a_base_path_lets_in_only_its_printed_link(browser, visitor, tmp_path):
    class Plain(Server):
        def words(self, new_link):
            settings = {"port": self.port, "baseUrlPath": "ncs", "allowedHosts": "*"}
            return [
                sys.executable,
                "-m",
                "streamlit",
                "run",
                "app.py",
                *(f"--server.{k}={v}" for k, v in settings.items()),
            ]

    with Plain(tmp_path) as server:
        host = visitor()
        assert host.goto(f"{server.url}/ncs/").status == 403
        driver.visit(host, server.facilitator_link)
        click(host, "Download")
        assert driver.download(host, "Study file").startswith(b"{")
        host.keyboard.press("Escape")
        driver.join(visitor(**PHONE), driver.open_room(host), "Ann")


def test_the_printed_link_brings_studies_back_on_ones_own_machine(browser, visitor, tmp_path):
    with Server(tmp_path) as server:
        driver.upload(driver.visit(visitor(), server.url), COMMITTEE)
        cleared = driver.visit(visitor(), server.url)
        shows(cleared, "all 6 ratings")
        driver.visit(cleared, server.facilitator_link.replace("localhost", "127.0.0.1"))
        shows(cleared, "all 20 ratings")
