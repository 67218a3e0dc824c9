"""Jinja's compiler, writing quicker code for what chat templates do most."""

from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame

_DICT_ATTRIBUTES = frozenset(dir(dict))
# Attributes that the sandbox always allows, each on that type.
_SAFE_OWNERS = {
    **dict.fromkeys(("get", "items", "keys", "values"), "dict"),
    **dict.fromkeys(("startswith", "endswith", "split", "strip", "lstrip", "rstrip", "replace"), "str"),
    **dict.fromkeys(("index", "index0", "first", "last", "previtem", "nextitem"), "LoopContext"),
}
_TYPE_TESTS = {"string": "isinstance({}, str)", "defined": "not isinstance({}, Undefined)", "none": "{} is None"}


class Compiler(CodeGenerator):
    def visit_Output(self, node: nodes.Output, frame: Frame) -> None:
        """`{{ a ~ b }}` is `{{ a }}{{ b }}`, which is joined only once."""
        pieces = [piece for each in node.nodes for piece in (each.nodes if isinstance(each, nodes.Concat) else [each])]
        super().visit_Output(nodes.Output(pieces, lineno=node.lineno), frame)

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        """The sandbox is not asked for a safe attribute, nor for one that a dict could only have as a key."""
        owner, key = self.temporary_identifier(), repr(node.attr)
        if kind := _SAFE_OWNERS.get(node.attr):
            quickly = f"{owner}.{node.attr}"
        elif node.attr not in _DICT_ATTRIBUTES:
            kind, quickly = "dict", f"({owner}[{key}] if {key} in {owner} else undefined(None, {owner}, {key}))"
        else:
            return super().visit_Getattr(node, frame)
        self.write(f"({quickly} if isinstance({owner} := ")
        self.visit(node.node, frame)
        self.write(f", {kind}) else environment.getattr({owner}, {key}))")

    def visit_Test(self, node: nodes.Test, frame: Frame) -> None:
        if node.name not in _TYPE_TESTS or any((node.args, node.kwargs, node.dyn_args, node.dyn_kwargs)):
            return super().visit_Test(node, frame)
        before, after = _TYPE_TESTS[node.name].split("{}")
        self.write(f"({before}(")
        self.visit(node.node, frame)
        self.write(f"){after})")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        """The sandbox checks what is called, and the arguments need not pass through it."""
        self.write("environment.callee(context, ")
        self.visit(node.node, frame)
        self.write(")(*()")  # `signature` starts with a comma.
        self.signature(node, frame, {"caller": "caller"} if forward_caller else None)
        self.write(")")
