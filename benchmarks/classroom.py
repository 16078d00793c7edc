"""A load test on loopback: `python -m benchmarks.classroom [--clients 30] [--seconds 300]`.

Each client speaks Streamlit's protocol as a browser does: it moves a slider to a random place
with a preview of it, fetches frames until the run has ended, and thinks for a while, during which
it asks for the sliders' curves.
"""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl
from urllib.request import urlopen

import click
import numpy as np
import orjson
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from msgl_core.errors import InputError
from msgl_core.experiments.evaluate import evaluate
from pages.ui.playground.settings import read
from pages.ui.session import Choices
from pages.ui.state import PageState
from tests.browser.serving import serve

EXERCISES = [(data, method) for data in ("wine", "heart", "moons") for method in ("msgl", "pgml")]
SLIDERS = ("P", "mu", "a", "rho", "epsilon")
QUIET_SECONDS, RETRY_SECONDS = 0.5, 0.25
"""As in assets/slider/explorer.js."""


@dataclass(frozen=True)
class Answer:
    seconds: float
    link: str
    status: str


def student(url: str, number: int, seconds: float, thinking: float, roams: bool) -> list[Answer]:
    """A student who `roams` does each exercise in turn, and so stands for the whole class."""
    answers: list[Answer]
    sliders: dict[str, Any]
    dice, answers, end = random.Random(number), [], time.monotonic() + seconds
    address = url.replace("http", "ws") + "/_stcore/stream"
    with connect(address, max_size=None, open_timeout=60) as socket:
        sliders, feed, link = {}, "", ""

        def rerun(request: BackMsg) -> Answer:
            nonlocal feed, link
            began, link = time.perf_counter(), request.rerun_script.query_string
            socket.send(request.SerializeToString())
            sliders.clear()
            while not (reply := ForwardMsg.FromString(socket.recv(120))).HasField(
                "script_finished"
            ):
                element = reply.delta.new_element
                if element.HasField("exception"):
                    raise RuntimeError(f"the page failed at {link}")
                component = element.bidi_component
                if component.component_name == "slider":
                    sliders[component.id] = orjson.loads(component.json)
                if component.component_name == "player":
                    feed = orjson.loads(orjson.loads(component.json))["feed"].lstrip("/")
                link = reply.page_info_changed.query_string or link
            seen, status = 0, {"state": "solving"}
            while status["state"] == "solving":
                with urlopen(f"{url}/{feed}/frames/{seen}", timeout=120) as response:
                    news = orjson.loads(response.read())
                seen, status = seen + len(news["frames"]), news["status"]
            return Answer(time.perf_counter() - began, link, status["text"])

        while time.monotonic() < end:
            explorers = [slider["explorer"] for slider in sliders.values() if slider["explorer"]]
            think([f"{url}/{each}/curves" for each in explorers], thinking * dice.uniform(0.5, 1.5))
            request = BackMsg()
            if not link or (roams and len(answers) % 6 == 0):
                exercise = EXERCISES[(number + len(answers) // 6) % len(EXERCISES)]
                request.rerun_script.query_string = "dataset={}&method={}".format(*exercise)
            else:
                request.rerun_script.query_string = link
                name = dice.choice([key for key in sliders if sliders[key]["name"] in SLIDERS])
                value = dice.choice(sliders[name]["stops"])["value"]
                urlopen(f"{url}/{sliders[name]['explorer']}/preview?value={value}&urgent").read()
                move = {"move": {"value": value, "number": len(answers) + 1}}
                widgets = request.rerun_script.widget_states.widgets
                widgets.add(id=name, json_value=orjson.dumps(move).decode())
            answers.append(rerun(request))
    return answers


def think(curves: list[str], seconds: float) -> None:
    """Meanwhile, fetches these curves as far as the server has time for them."""
    end = time.monotonic() + seconds
    time.sleep(min(QUIET_SECONDS, seconds))
    while curves and time.monotonic() < end:
        with urlopen(curves[0], timeout=120) as response:
            if response.status == 202:
                time.sleep(RETRY_SECONDS)
            elif b"unfinished" not in response.read():
                curves = curves[1:]
    time.sleep(max(end - time.monotonic(), 0))


def is_right(answer: Answer) -> bool:
    """Whether the page said what the same run gives without a server."""
    setup = read(Choices(PageState(dict(parse_qsl(answer.link))))).setup
    try:
        outcome = evaluate(setup.method, setup.dataset, setup.splitter(setup.dataset))
    except InputError as refusal:
        return answer.status == str(refusal)
    step = outcome.step
    expected = f"Test error {outcome.error:.2f} %, {step.measure} = {step.objective:.6g},"
    return answer.status.startswith(expected)


def lesson(clients: int, seconds: float, thinking: float) -> tuple[list[Answer], list[float]]:
    """Every answer, and the server's memory in MB after each fifth of the time."""
    with serve(quiet=True) as server, ThreadPoolExecutor(clients) as threads:
        student(server.url, 0, 0.001, 0, roams=False)  # the first visit pays for imports
        students = [
            threads.submit(student, server.url, number, seconds, thinking, roams=clients == 1)
            for number in range(clients)
        ]
        memory = []
        for _ in range(5):
            time.sleep(seconds / 5)
            memory.append(psutil.Process(server.pid).memory_info().rss / 2**20)
        return [answer for one in students for answer in one.result()], memory


@click.command()
@click.option("--clients", type=click.IntRange(2, 100), default=30, show_default=True)
@click.option("--seconds", type=click.IntRange(1, 1800), default=300, show_default=True)
@click.option("--thinking", default=5.0, show_default=True, help="Mean seconds between changes.")
def main(clients: int, seconds: int, thinking: float) -> None:
    """Compare the waits of a class with those of one student alone."""
    alone, _ = lesson(1, seconds / 5, 0.1)
    together, memory = lesson(clients, seconds, thinking)
    slow = []
    for name, answers in {"1 client": alone, f"{clients} clients": together}.items():
        middle, high = np.percentile([answer.seconds for answer in answers], [50, 95])
        slow.append(high)
        print(
            f"{name}: {len(answers)} runs, median wait {middle:.3f} s, 95th percentile {high:.3f} s"
        )
    print(f"Ratio of 95th percentiles: {slow[1] / slow[0]:.1f}")
    print("Server memory by fifths (MB):", ", ".join(f"{size:.0f}" for size in memory))
    wrong = [answer for answer in together if not is_right(answer)]
    print(f"Answers that differ from a run without the server: {len(wrong)}", *wrong[:5], sep="\n")
    raise SystemExit(bool(wrong))


if __name__ == "__main__":
    main()
