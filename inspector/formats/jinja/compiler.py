"""Jinja's compiler, writing quicker code for what chat templates do most."""

from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame

_DICT_ATTRIBUTES = frozenset(dir(dict))


class Compiler(CodeGenerator):
    def visit_Output(self, node: nodes.Output, frame: Frame) -> None:
        """`{{ a ~ b }}` is `{{ a }}{{ b }}`, which is joined only once."""
        pieces = [piece for each in node.nodes for piece in (each.nodes if isinstance(each, nodes.Concat) else [each])]
        super().visit_Output(nodes.Output(pieces, lineno=node.lineno), frame)

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        """Where a dict has no such attribute, the sandbox would only look for the key."""
        if node.attr in _DICT_ATTRIBUTES:
            return super().visit_Getattr(node, frame)
        owner, key = self.temporary_identifier(), repr(node.attr)
        self.write(f"(({owner}[{key}] if {key} in {owner} else undefined(None, {owner}, {key}))")
        self.write(f" if isinstance({owner} := ")
        self.visit(node.node, frame)
        self.write(f", dict) else environment.getattr({owner}, {key}))")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        """The sandbox checks what is called, and the arguments need not pass through it."""
        self.write("environment.callee(context, ")
        self.visit(node.node, frame)
        self.write(")(*()")  # `signature` starts with a comma.
        self.signature(node, frame, {"caller": "caller"} if forward_caller else None)
        self.write(")")
