"""Whether each evidence link gets through the study's rules, and is alive."""

from concurrent.futures import ThreadPoolExecutor, wait
from threading import Semaphore

import httpx
from sqlmodel import delete

from baseliner.errors import BaselinerError
from baseliner.language import tr
from baseliner.policy import Policy, source_hashes
from baseliner.progress import Progress, unreported
from baseliner.study import Study
from baseliner.study.audit import Action, note
from baseliner.study.protocol import protocol_of
from baseliner.study.schema import Decision, LinkCheck, now_us
from baseliner.tasks import all_tasks
from baseliner.trail.sites import site_of
from baseliner.validation.outcomes import LinkState

MAX_REDIRECTS, PATIENCE_S = 10, 20
_AT_ONCE, _AT_ONCE_PER_SITE = 16, 2
_GONE = (404, 410)


def check_links(study: Study, progress: Progress = unreported) -> list[LinkCheck]:
    """An address that the rules block is never fetched, at any step of a redirect."""
    protocol = protocol_of(study)
    with study.reading() as session:
        tasks = [each for each in all_tasks(session) if each.decision != Decision.RETIRE]
    wanted = [
        (
            task.task_id,
            url,
            Policy(
                protocol.rule_index, [] if protocol.replay else source_hashes(task.source_url, "")
            ),
        )
        for task in tasks
        for url in task.evidence
    ]
    if not wanted:
        raise BaselinerError(tr("No task has evidence links."))
    turns = {site_of(_whole(url)): Semaphore(_AT_ONCE_PER_SITE) for _, url, _ in wanted}

    def check(task_id: str, url: str, policy: Policy) -> LinkCheck:
        with turns[site_of(_whole(url))]:
            state, detail = _follow(client, _whole(url), policy)
        return LinkCheck(task_id=task_id, url=url, state=state, detail=detail, checked_us=now_us())

    pool = ThreadPoolExecutor(_AT_ONCE)
    with httpx.Client(
        timeout=PATIENCE_S, headers={"User-Agent": "Mozilla/5.0 (compatible; Baseliner link check)"}
    ) as client:
        try:
            futures = [pool.submit(check, *each) for each in wanted]
            while waiting := wait(futures, timeout=0.3).not_done:
                progress(len(futures) - len(waiting), len(futures))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
    checks = [each.result() for each in futures]
    with study.writing() as session:
        session.exec(delete(LinkCheck))
        session.add_all(checks)
        note(session, Action.CHECKED_LINKS, links=len(checks))
    return checks


def _whole(url: str) -> str:
    return url if "://" in url else f"https://{url}"


def _follow(client: httpx.Client, url: str, policy: Policy) -> tuple[LinkState, str]:
    for _ in range(MAX_REDIRECTS + 1):
        if (decision := policy.decide(url)).action == "block":
            return LinkState.BLOCKED, f"{url}: {decision.reason}"
        try:
            # Not HEAD, which many sites refuse. The body is never read.
            with client.stream("GET", url) as reply:
                status, onward = reply.status_code, reply.next_request
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError) as error:
            return LinkState.DEAD, str(error)
        except httpx.HTTPError as error:
            # It may be this computer's connection, so it is no proof.
            return LinkState.DOUBTFUL, str(error) or type(error).__name__
        if onward is None:
            if status < 400:
                return LinkState.ALIVE, f"HTTP {status}"
            state = LinkState.DEAD if status in _GONE else LinkState.DOUBTFUL
            return state, f"HTTP {status}"
        url = str(onward.url)
    return LinkState.DOUBTFUL, "too many redirects"
