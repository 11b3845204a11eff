"""NCS Workbench. Start it with `ncs app`, or with `streamlit run app.py`."""

import streamlit as st

from pages.common import services, shell


def main() -> None:
    visitor = shell.enter()
    vote = st.Page("pages/room/vote.py", title="Vote", url_path="vote", visibility="hidden")
    ballot = st.Page("pages/round/member.py", title="Ballot", url_path="ballot", visibility="hidden")
    if not visitor.owner:
        # No other page exists for a participant, so no deep link leads to one.
        home = st.Page(
            "pages/round/member.py" if visitor.link else "pages/room/vote.py",
            title="Vote",
            url_path="home",
            default=True,
        )
        shell.run_ballot(st.navigation([home, vote, ballot], position="hidden"))
        return
    lesson = st.Page("pages/teaching/lesson.py", title="Lesson", url_path="lesson")
    # A guest has none of the pages that let further people in.
    round_ = st.Page("pages/round/page.py", title="Round", url_path="round")
    room = st.Page("pages/room/page.py", title="Room", url_path="room")
    classes = st.Page("pages/teaching/classes.py", title="Class", url_path="class")
    work = [
        st.Page("pages/workbench/page.py", title="Workbench", default=True),
        st.Page("pages/answers/conflicts.py", title="Conflicts", url_path="conflicts"),
        st.Page("pages/answers/projects.py", title="Projects", url_path="projects"),
        *([lesson] if visitor.guest else [round_, room]),
        st.Page("pages/answers/portfolio.py", title="Portfolio", url_path="portfolio"),
        vote,
        ballot,
    ]
    more = [
        st.Page("pages/answers/scenarios.py", title="Scenarios", url_path="what-if"),
        st.Page("pages/answers/families.py", title="Kinds of rule", url_path="kinds"),
        st.Page("pages/studies/page.py", title="Studies", url_path="studies"),
        *([] if visitor.guest else [lesson, classes]),
        st.Page("pages/teaching/experiments.py", title="Experiments", url_path="experiments"),
    ]
    page = st.navigation({"": work, "More": more}, position="top")
    if page.url_path in (vote.url_path, ballot.url_path):
        shell.run_ballot(page)
    else:
        shell.run(page, visitor)


app = st.App(main, routes=services.routes, middleware=[services.gate], lifespan=services.lifespan)
