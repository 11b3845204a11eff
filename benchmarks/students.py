"""A student's tab without a browser. Thirty browsers on the server's two cores would measure the browsers."""

import asyncio
import json
import time
import urllib.request
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect


class Tab:
    """It speaks Streamlit's protocol, and keeps the page's timers going as a browser does."""

    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self._page = self._hash = self._query = self._grid = ""
        self._typed: dict[int, dict[str, str]] = {}
        self._timers: dict[str, asyncio.Task[None]] = {}
        self._working = self._failed = False
        self._drawn = asyncio.Event()

    async def open(self, page: str, query: str = "") -> float:
        """Seconds until all of the page has come, with no progress bar on it."""
        self._page, self._query, began = page, query, time.perf_counter()
        self._drawn.clear()
        await self._ask()
        await asyncio.wait_for(self._drawn.wait(), 60)
        assert not self._failed, "the page shows an exception"
        return time.perf_counter() - began

    async def type(self, row: int, column: int, text: str) -> float:
        assert self._grid, "the page has no table"
        self._typed.setdefault(row, {})[f"c{column}"] = text
        return await self.open(self._page)

    async def listen(self) -> None:
        try:
            async for data in self._socket:
                self._take(ForwardMsg.FromString(data))
        finally:
            self._stop_timers()

    def _take(self, message: ForwardMsg) -> None:
        match message.WhichOneof("type"):
            case "new_session" if not message.metadata.run.fragment_ids:
                self._stop_timers()
                self._working = False
            case "navigation":
                self._hash = message.navigation.page_script_hash
            case "auto_rerun" if (timer := message.auto_rerun).fragment_id not in self._timers:
                self._timers[timer.fragment_id] = asyncio.create_task(self._poll(timer.fragment_id, timer.interval))
            case "delta":
                element = message.delta.new_element
                self._working |= "working-" in message.delta.add_block.id
                self._failed |= element.HasField("exception")
                if "field-" in element.dataframe.id and element.dataframe.id != self._grid:
                    self._grid, self._typed = element.dataframe.id, {}
            case "script_finished" if message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY and not self._working:
                self._drawn.set()

    async def _ask(self, fragment: str = "") -> None:
        message = BackMsg()
        state = message.rerun_script
        state.page_name, state.query_string = self._page, self._query
        state.page_script_hash = self._hash if fragment else ""  # or a timer's rerun would lead to the Workbench
        state.fragment_id, state.is_auto_rerun = fragment, bool(fragment)
        if self._typed:
            state.widget_states.widgets.add(id=self._grid, string_value=json.dumps({"edited_rows": self._typed}))
        await self._socket.send(message.SerializeToString())

    async def _poll(self, fragment: str, seconds: float) -> None:
        while True:
            await asyncio.sleep(seconds)
            await self._ask(fragment)

    def _stop_timers(self) -> None:
        while self._timers:
            self._timers.popitem()[1].cancel()


@asynccontextmanager
async def student(url: str, link: str) -> AsyncIterator[Tab]:
    cookies = urllib.request.HTTPCookieProcessor()
    urllib.request.build_opener(urllib.request.ProxyHandler({}), cookies).open(link).close()
    headers = {"Origin": url, "Cookie": "; ".join(f"{each.name}={each.value}" for each in cookies.cookiejar)}
    address = f"{url.replace('http', 'ws', 1)}/_stcore/stream"
    async with connect(address, additional_headers=headers, max_size=None, proxy=None, ping_interval=None) as socket:
        tab = Tab(socket)
        async with asyncio.TaskGroup() as group:
            listening = group.create_task(tab.listen())
            yield tab
            listening.cancel()
