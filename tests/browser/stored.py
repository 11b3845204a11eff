"""Read and prepare what a visitor has in the server's store."""

from ncs_core.server.visitors import KEY
from ncs_core.store.keys import digest
from ncs_core.store.store import Store
from tests.browser import driver


class Stored:
    """For a page that has visited the server."""

    def __init__(self, server, page):
        self.server, self.page = server, page
        self.store = Store(server.data / "studies.sqlite")
        self.owner = digest(next(each["value"] for each in page.context.cookies() if each["name"] == KEY))

    @property
    def saved(self):
        return self.store.latest(self.owner)

    @property
    def study(self):
        return self.saved.study

    @property
    def room(self):
        return self.store.rooms.room(self.owner, self.saved.id)

    @property
    def dossier(self):
        return self.store.dossier(self.owner, self.saved.id)

    def rating(self, project):
        table = self.study.table
        return table.decision_label(table.row(project))

    def open(self, study, path=""):
        self.store.create(self.owner, study)
        driver.visit(self.page, f"{self.server.url}/{path}")
