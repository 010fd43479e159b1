"""Linked lists and binary trees, to and from the flat lists that the judge sends and expects.

Nothing here recurses, because a tree can be as deep as it has nodes.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Right answers may share subtrees, so only this many visits to known nodes count as a cycle.
MOST_REVISITS = 100000


def classes() -> "dict[str, object]":
    """Makes new node classes for each run, because files add methods such as `__lt__` to them."""

    class ListNode:
        def __init__(self, val: object = 0, next: object = None) -> None:
            self.val, self.next = val, next

    class TreeNode:
        def __init__(self, val: object = 0, left: object = None, right: object = None) -> None:
            self.val, self.left, self.right = val, left, right

    ListNode.__qualname__, TreeNode.__qualname__ = "ListNode", "TreeNode"
    return {"ListNode": ListNode, "TreeNode": TreeNode}


def linked_list(values: "list[object]", node_class: "Any") -> object:
    head = None
    for value in reversed(values):
        node = node_class(value)
        node.next, head = head, node
    return head


def tree(values: "list[object]", node_class: "Any") -> object:
    nodes = [None if value is None else node_class(value) for value in values]
    children = iter(nodes[1:])
    for node in nodes:
        if node is not None:
            node.left, node.right = next(children, None), next(children, None)
    return nodes[0] if nodes else None


def list_values(node: "Any") -> "list[object] | None":
    """`None` if it has a cycle."""
    values, seen = [], set()
    while node is not None:
        if id(node) in seen:
            return None
        seen.add(id(node))
        values.append(node.val)
        node = node.next
    return values


def tree_values(root: "Any") -> "list[object] | None":
    """`None` if it has a cycle."""
    queue, seen = [root], set()
    for node in queue:
        if node is not None:
            seen.add(id(node))
            queue += (node.left, node.right)
            if len(queue) // 2 > len(seen) + MOST_REVISITS:
                return None
    while queue[-1] is None:
        queue.pop()
    return [None if node is None else node.val for node in queue]
