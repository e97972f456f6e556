"""`tf.train.Scaffold`: the ops and the saver that a training run needs, with defaults for those not given."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Self

from fuseflow.exports import export
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.scopes import add_to_collection, get_collection, get_default_graph
from fuseflow.frontend.ops.basic import group
from fuseflow.frontend.ops.summaries import merge_all
from fuseflow.frontend.saving.saver import Saver
from fuseflow.frontend.variables import groups


def _default_local_init_op() -> Any:
    return group(groups.local_variables_initializer(), *get_collection(GraphKeys.TABLE_INITIALIZERS))


# For each part, the collection that holds it and how to make it.
PARTS: dict[str, tuple[str, Callable[[], Any]]] = {
    "init_op": (GraphKeys.INIT_OP, groups.global_variables_initializer),
    "ready_op": (GraphKeys.READY_OP, groups.report_uninitialized_variables),
    "ready_for_local_init_op": (
        GraphKeys.READY_FOR_LOCAL_INIT_OP,
        lambda: groups.report_uninitialized_variables(groups.global_variables()),
    ),
    "local_init_op": (GraphKeys.LOCAL_INIT_OP, _default_local_init_op),
    "summary_op": (GraphKeys.SUMMARY_OP, merge_all),
    "saver": (GraphKeys.SAVERS, lambda: Saver(allow_empty=True)),
}


@export("train.Scaffold")
class Scaffold:
    """`init_fn(scaffold, session)` is called after `init_op`, when there is no checkpoint to restore."""

    def __init__(
        self,
        init_op: Any = None,
        init_feed_dict: Any = None,
        init_fn: Callable[[Scaffold, Any], Any] | None = None,
        ready_op: Any = None,
        ready_for_local_init_op: Any = None,
        local_init_op: Any = None,
        summary_op: Any = None,
        saver: Any = None,
        copy_from_scaffold: Scaffold | None = None,
    ) -> None:
        if not isinstance(copy_from_scaffold, Scaffold | None):
            raise TypeError(f"copy_from_scaffold must be a Scaffold, not {copy_from_scaffold!r}")
        self.init_op, self.init_feed_dict, self._user_init_fn = init_op, init_feed_dict, init_fn
        self.ready_op, self.ready_for_local_init_op = ready_op, ready_for_local_init_op
        self.local_init_op, self.summary_op, self.saver = local_init_op, summary_op, saver
        for name, value in vars(self).items():
            if value is None:
                setattr(self, name, getattr(copy_from_scaffold, name, None))

    @property
    def init_fn(self) -> Callable[[Any], Any] | None:
        function = self._user_init_fn
        return None if function is None else lambda session: function(self, session)

    def finalize(self) -> Self:
        """Makes the parts that are missing, and finalizes the default graph."""
        for name, (key, make) in PARTS.items():
            if getattr(self, name) is None:
                setattr(self, name, self.get_or_default(name, key, make))
        self.saver.build()
        get_default_graph().finalize()
        return self

    @staticmethod
    def get_or_default(arg_name: str, collection_key: str, default_constructor: Callable[[], Any]) -> Any:
        """The one item of a collection, which is made and added if there is none."""
        items = get_collection(collection_key)
        if len(items) > 1:
            raise RuntimeError(
                f"The collection {collection_key!r} has {len(items)} items. Give Scaffold its {arg_name}"
            )
        if items:
            return items[0]
        if (made := default_constructor()) is not None:
            add_to_collection(collection_key, made)
        return made

    default_local_init_op = staticmethod(_default_local_init_op)
