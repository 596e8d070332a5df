"""Bad connections for a page: answers that are lost or late."""

from contextlib import contextmanager

import httpx2

from tests.servers import PATIENCE


@contextmanager
def answers_lost(page, pattern, console_errors):
    """Let the page's matching POSTs reach the server, and lose their answers."""

    def lose(route):
        if route.request.method != "POST":
            return route.fallback()
        # Not route.fetch, which would let the answer's cookies through.
        sent = {"content": route.request.post_data, "headers": route.request.all_headers()}
        httpx2.post(route.request.url, **sent, timeout=PATIENCE, verify=False, trust_env=False)
        return route.abort()

    page.route(pattern, lose)
    yield
    page.unroute(pattern, lose)
    forgive(console_errors, "ERR_FAILED")


def before_next(page, pattern, happen):
    """Make something happen between the page's next matching request and its arrival."""

    pending = [happen]

    def delay(route):
        if pending:
            pending.pop()()
        route.continue_()

    page.route(pattern, delay)


def forgive(console_errors, *texts):
    """Forget the logged errors that a test has provoked."""
    console_errors[:] = [each for each in console_errors if not any(t in each for t in texts)]
