"""What the front end needs of a session, and the default session that `eval` and `run` use."""

from __future__ import annotations

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Protocol

from fuseflow.exports import export
from fuseflow.frontend.graph.default_stack import DefaultStack

if TYPE_CHECKING:
    from fuseflow.frontend.graph.graph import Graph


class Session(Protocol):
    @property
    def graph(self) -> Graph: ...

    def run(self, fetches: Any, feed_dict: Any = None) -> Any: ...


_sessions: DefaultStack[Session] = DefaultStack()


def default_session(session: Session) -> AbstractContextManager[Any]:
    """A context in which `session` is this thread's default."""
    return _sessions.using(session)


@export("get_default_session")
def get_default_session() -> Session | None:
    """This thread's innermost default session, if there is one."""
    return _sessions.top()


def run_in_session(fetch: Any, feed_dict: Any, session: Session | None) -> Any:
    """Runs one graph element in `session`, or else in the default session."""
    if session is None:
        session = get_default_session()
    if session is None:
        raise ValueError(
            f"Cannot run {fetch.name}: No default session is registered. "
            "Use `with sess.as_default()`, or pass `session=sess`."
        )
    if session.graph is not fetch.graph:
        raise ValueError(f"Cannot run {fetch.name}: its graph is different from the session's graph.")
    return session.run(fetch, feed_dict)
