import numpy as np
from playwright.sync_api import expect

from ncs_core.learning import Settings
from ncs_core.problem import Criterion, Table, stars
from ncs_core.server.visitors import participant_link
from ncs_core.store.keys import digest
from ncs_core.store.store import Store
from ncs_core.study import Study
from ncs_core.study.file import study_from_json
from tests.browser import driver
from tests.browser.driver import PHONE, click, join, shows, text_of, vote
from tests.browser.server import ROOT
from tests.votes import cast_on

MARKUP = "<b>**Bo**</b> :star: www.example.org"


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    driver.wait_idle(page)


def test_a_workshop_from_upload_to_report_with_a_restart_halfway(shared_server, visitor):
    host = visitor()
    assert host.goto(shared_server.url).status == 403
    driver.visit(host, shared_server.facilitator_link)
    assert "key" not in host.url
    driver.upload(host, ROOT / "ncs_core" / "examples" / "committee.csv")
    expect(driver.headline(host)).to_have_text("This rule restores all 20 ratings")
    link = driver.open_room(host)
    ann, bo, cy = phones = [visitor(**PHONE) for _ in range(3)]
    for phone, name in zip(phones, ("Ann", MARKUP, "Cy"), strict=True):
        join(phone, link, name)
    shows(host, f"3 joined: Ann, {MARKUP} and Cy")
    driver.choose(host, "Project under discussion", "Night buses")
    vote(ann, "Night buses", "★★")
    vote(bo, "Night buses", "★★★")

    shared_server.restart()
    ann.reload()
    shows(ann, "Your vote: ★★.")
    for page in (host, cy):  # these find the server again by themselves
        driver.wait_idle(page)
    vote(cy, "Night buses", "★★")
    shows(host, "3 of 3 participants voted")
    assert "vote: " not in text_of(host) and "Ann" not in text_of(cy)
    click(host, "Reveal the votes")
    for page in (host, cy):
        shows(page, f"1 vote: {MARKUP}")
    click(host, "Adopt the median: ★★")
    shows(host, "This rule restores all 21 ratings")
    proposed = text_of(host.locator(".st-key-discuss-next p").first).removeprefix("Discuss next: ")
    host.locator(".st-key-discuss-next button:visible").click()
    vote(ann, proposed, "★")

    open_tab(host, "Where the group divides")
    driver.choose(host, "Compare a participant's rule", MARKUP)
    shows(host, f"{MARKUP}'s rule")
    shows(host, "It rates these differently")
    assert not host.locator('a[href*="example.org"]').count()
    open_tab(host, "Report")
    assert "Night buses" in driver.download(host, "Report (HTML)").decode()
    assert driver.download(host, "Workbook with live formulas (xlsx)").startswith(b"PK")
    study = study_from_json(driver.download(host, "Study file")).study
    assert study.model.assign(study.table)["Night buses"] == "★★"
    assert study.voting().labels("Night buses") == {"Ann": "★★", MARKUP: "★★★", "Cy": "★★"}

    driver.visit(cy, f"{shared_server.url}/studies")
    shows(cy, "You are Cy")
    assert "Your studies" not in text_of(cy)
    click(host, "Link and participants")
    click(host, "Replace the link")
    shows(ann, "No room is open")
    assert ann.goto(link).status == 403
    ann.goto(driver.participant_link(host))
    shows(ann, "Your vote: ★.")


def test_a_split_room_votes_again_with_a_new_phone_and_follows_a_copy(shared_server, visitor):
    host = driver.visit(visitor(), shared_server.facilitator_link)
    driver.upload(host, ROOT / "ncs_core" / "examples" / "committee.csv")
    link = driver.open_room(host)
    ann, bo, spare = (visitor(**PHONE) for _ in range(3))
    join(ann, link, "Ann")
    join(bo, link, "Bo")
    driver.choose(host, "Project under discussion", "School kitchens")
    vote(ann, "School kitchens", "★")
    vote(bo, "School kitchens", "★★★")
    shows(host, "2 of 2 participants voted")
    click(host, "Reveal the votes")
    shows(host, "split evenly between ★ and ★★★")
    assert "Adopt the" not in text_of(host)
    click(host, "Vote again")
    shows(host, "0 of 2 participants voted")
    shows(host, "Round 1: 1 × ★★★, 1 × ★")
    shows(bo, "Round 2")
    vote(bo, "School kitchens", "★")

    spare.goto(link)
    spare.get_by_role("textbox", name="Your name").fill("bo")
    driver.button(spare, "Join").click()
    shows(host, f"see the code {spare.locator('.st-key-request strong').inner_text()}?")
    assert "Your vote" not in text_of(spare)
    click(host, "Give the seat")
    shows(spare, "Your vote: ★.")
    click(host, "Reveal the votes")
    click(host, "Adopt the median: ★")
    shows(host, "The rule overrules this rating")

    driver.go_to(host, "Studies")
    driver.button(host, "Copy").first.click()
    shows(ann, "turned to another study")
    click(host, "2 phones left behind")
    click(host, "Bring them here")
    shows(spare, "You are Bo · Copy of committee")


def test_a_participant_is_kept_from_streamlits_own_routes_for_owners(shared_server, visitor):
    """The facilitator's real upload names the route, so one that Streamlit has renamed fails here."""
    host, guest = driver.visit(visitor(), shared_server.facilitator_link), visitor(**PHONE)
    with host.expect_request(lambda request: request.method == "PUT") as sent:
        driver.upload(host, ROOT / "ncs_core" / "examples" / "committee.csv")
    join(guest, driver.open_room(host), "Ann")
    fetch = "([url, method]) => fetch(url, {method}).then(async answer => [answer.status, await answer.text()])"
    metrics = f"{shared_server.url}/_stcore/metrics"
    assert "# TYPE" in host.evaluate(fetch, [metrics, "GET"])[1]
    for request in ([sent.value.url, "PUT"], [sent.value.url, "DELETE"], [metrics, "GET"]):
        status, text = guest.evaluate(fetch, request)
        assert status == 403 and "by invitation" in text
    assert visitor().goto(f"{shared_server.url}/_stcore/health").text() == "ok"


def test_twelve_participants_vote_at_once_during_a_proof(shared_server, visitor):
    random = np.random.default_rng(0)
    criteria = [Criterion(name) for name in "abcdefghi"]
    noise = Table.of(criteria, random.random((300, 9)), stars(3), random.integers(0, 3, 300))
    study = Study("Noise", noise, Settings(time_limit=600, completion="min"))
    # The room is laid out in the store, so that the endless proof starts only once everyone is in.
    store = Store(shared_server.data / "studies.sqlite")
    owner = digest(store.facilitator.key())
    number = store.create(owner, study).id
    store.rooms.invite(owner, number)
    store.rooms.discuss(owner, number, "p123")
    link = participant_link(shared_server.url, store.rooms.room(owner, number).invitation)
    phones = {f"Voter {seat}": (visitor(**PHONE), "★" * (seat % 3 + 1)) for seat in range(12)}
    for name, (phone, _) in phones.items():
        join(phone, link, name)

    host = visitor()
    host.goto(shared_server.facilitator_link)
    shows(host, "Still searching for a closer rule")
    host.get_by_role("link", name="Room").click()
    shows(host, "0 of 12 participants voted")
    for phone, label in phones.values():
        driver.button(phone.locator(".st-key-ballot"), label).dispatch_event("click")
    shows(host, "12 of 12 participants voted")
    assert cast_on(store, owner, number, "p123") == {name: each[1] for name, each in phones.items()}
    assert store.latest(owner).study.proof_due

    driver.go_to(host, "Workbench")
    click(host, "Stop")
    shows(host, "The search was cut short")
    assert store.latest(owner).study.result.status == "best-found"
