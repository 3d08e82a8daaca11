"""Headless Chromium, driven through the DevTools protocol on a pipe."""

import fcntl
import itertools
import json
import os
import select
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

import pytest

from support.program import PATIENCE_S

FLAGS = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--remote-debugging-pipe"]
# What no page needs, and takes half of the browser's start.
FLAGS += ["--no-startup-window", "--no-first-run", "--disable-extensions", "--disable-component-update"]
FLAGS += ["--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,SpareRendererForSitePerProcess"]


class Page:
    """One tab. `problems` and `requests` are those since the last `open`."""

    def __init__(self, to_browser, from_browser):
        self.to_browser, self.from_browser = to_browser, from_browser
        self.numbers, self.unread, self.events, self.session = itertools.count(1), b"", [], {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.from_browser], [], [], PATIENCE_S)[0], "Chromium does not answer"
            more = os.read(self.from_browser, 1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(text))
        return self.events[-1]

    def call(self, method, **params):
        number = next(self.numbers)
        os.write(
            self.to_browser,
            json.dumps({"id": number, "method": method, "params": params} | self.session).encode() + b"\0",
        )
        while (message := self.receive()).get("id") != number:
            pass
        assert "error" not in message, message
        return message["result"]

    def heard(self, *methods):
        return [event["params"] for event in self.events if event.get("method") in methods]

    def resize(self, width):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=900, deviceScaleFactor=1, mobile=False)

    def open(self, path, width=1100):
        self.resize(width)
        self.events.clear()
        self.call("Page.navigate", url=path.resolve().as_uri())
        while not self.heard("Page.loadEventFired"):
            self.receive()
        return self

    def ask(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def each(self, selector, expression="e.textContent"):
        """The expression for each element `e` that the selector finds."""
        return self.ask(f"[...document.querySelectorAll({json.dumps(selector)})].map((e) => {expression})")

    @property
    def problems(self):
        return self.heard("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")

    @property
    def requests(self):
        urls = (event["request"]["url"] for event in self.heard("Network.requestWillBeSent"))
        return [url for url in urls if not url.startswith("data:")]


@contextmanager
def chromium(profile) -> Iterator[Page]:
    program = shutil.which("chromium")
    if not program:
        pytest.skip("chromium is not installed")
    (its_input, to_browser), (from_browser, its_output) = os.pipe(), os.pipe()

    def connect():  # it reads descriptor 3 and writes 4
        for number, copy in enumerate([fcntl.fcntl(end, fcntl.F_DUPFD, 5) for end in (its_input, its_output)], 3):
            os.dup2(copy, number)

    command = [program, *FLAGS, f"--user-data-dir={profile}"]
    with subprocess.Popen(command, preexec_fn=connect, close_fds=False, stderr=subprocess.DEVNULL) as process:
        os.close(its_input)
        os.close(its_output)
        try:
            yield Page(to_browser, from_browser)
        finally:
            os.close(to_browser)  # which ends it
            process.wait(PATIENCE_S)
            os.close(from_browser)
