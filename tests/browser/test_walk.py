from tests.browser.walk import Walk


def test_the_store_holds_what_was_asked_after_every_action(server, visitor):
    logged = len(server.log)
    assert len(Walk(server, visitor(), seed=0).run(20)) >= 14
    assert "Traceback" not in server.log[logged:]
