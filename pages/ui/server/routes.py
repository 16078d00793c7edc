"""What the browser fetches beside Streamlit's own traffic: Plotly, a run's frames, and files."""

import asyncio
from time import monotonic
from urllib.parse import quote
from weakref import WeakKeyDictionary

import streamlit as st
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from msgl_core.errors import message_for
from msgl_core.plots.reel import to_json
from msgl_core.plots.replay import PLOTLY
from msgl_core.plots.run import Playable
from msgl_core.problem import Problem
from pages.ui import downloads
from pages.ui.jobs import POOL, Ticket
from pages.ui.playground import explorer

PATIENCE_SECONDS = 0.3
"""A run that ends within this is sent whole, and so painted once."""

_problems: WeakKeyDictionary[Ticket[Playable], dict[str, Problem]] = WeakKeyDictionary()
"""Kept for as long as a visitor keeps the run, so that only a first question builds a graph."""


async def plotly_script(request: Request) -> Response:
    return FileResponse(PLOTLY, headers={"Cache-Control": "max-age=86400"})


async def frames(request: Request) -> Response:
    """The run's frames from the one numbered `first`, and its status."""
    ticket = _run_ticket(request)
    deadline = monotonic() + PATIENCE_SECONDS
    while not ticket.job.done and monotonic() < deadline:
        await asyncio.sleep(0.005)
    status = _status(ticket)  # first, so that "done" never comes without the last frames
    body = ticket.job.result.contents(request.path_params["first"]) | {"status": status}
    return Response(to_json(body), media_type="application/json")


def detail(request: Request) -> Response:
    """What the player asks about one step of a run, such as a row's reasons."""
    ticket = _run_ticket(request)
    name, step, row = (request.path_params[key] for key in ("name", "step", "row"))
    found = ticket.job.result.detail(name, step, row, _problems.setdefault(ticket, {}))
    return Response(to_json(found), media_type="application/json")


async def stop_or_resume(request: Request) -> Response:
    _run_ticket(request).stopped = request.url.path.endswith("/stop")
    return Response()


def download(request: Request) -> Response:
    if (offer := downloads.OFFERS.get(request.path_params["token"])) is None:
        return PlainTextResponse("This file is no longer on offer. Reload the page.", 404)
    filename, make = offer.filename, offer.make
    try:
        content = make()
    except Exception as exception:
        return PlainTextResponse(message_for(exception), 409)
    headers = {
        "Content-Disposition": f"attachment; filename*=utf-8''{quote(filename, safe='')}",
        "Cache-Control": "no-store",
    }
    return Response(content, headers=headers, media_type="application/octet-stream")


def explore(request: Request) -> Response:
    """A slider's curves, or a preview. 202 means "ask again soon", and 204 that there is none."""
    found, query = explorer.EXPLORERS.get(request.path_params["token"]), request.query_params
    answer: object
    try:
        if found and request.url.path.endswith("/preview"):
            answer = found.preview(query.get("value", ""), "urgent" in query)
        else:
            answer = found.curves() if found else None
    except explorer.Busy:
        return Response(status_code=202)
    if answer is None:
        return Response(status_code=204)
    return Response(to_json(answer), media_type="application/json")


def _run_ticket(request: Request) -> Ticket[Playable]:
    ticket = POOL.ticket(request.path_params["token"])
    if not (ticket and isinstance(ticket.job.result, Playable)):
        raise HTTPException(404)
    return ticket


def _status(ticket: Ticket[Playable]) -> dict[str, object]:
    job, run = ticket.job, ticket.job.result
    if job.done:
        state, text = ("failed", job.failure) if job.failure else ("done", run.verdict)
        return {"state": state, "text": text, "notes": run.notes}
    step = "the start" if run.step is None else f"step {run.step:,}"
    if ticket.stopped:
        return {"state": "stopped", "text": f"Stopped by you at {step}."}
    if ahead := POOL.jobs_ahead(job):
        return {"state": "solving", "text": f"Waiting in the queue, with {ahead} ahead of you."}
    return {"state": "solving", "text": f"Solving: at {step}…"}


BASE = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
"""Streamlit puts only its own routes under the base path."""
ROUTES = [
    Route(BASE + "/plotly.min.js", plotly_script),
    Route(BASE + "/downloads/{token}", download),
    Route(BASE + "/sliders/{token}/curves", explore),
    Route(BASE + "/sliders/{token}/preview", explore),
    Route(BASE + "/runs/{token}/frames/{first:int}", frames),
    Route(BASE + "/runs/{token}/detail/{name}/{step:int}/{row:int}", detail),
    Route(BASE + "/runs/{token}/stop", stop_or_resume, methods=["POST"]),
    Route(BASE + "/runs/{token}/resume", stop_or_resume, methods=["POST"]),
]
