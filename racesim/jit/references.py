"""Numba's type for a named tuple that is marked `@by_reference`: the address of its fields.

Numba would spell a tuple out, with seven words or more for each array in it, at every call.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer_getattr,
    infer_global,
)
from numba.extending import (
    NativeValue,
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)

from racesim.jit.compiled import REFERENCED

_typeof_any_tuple, _typeof_any_class = typeof_impl.dispatch(tuple), typeof_impl.dispatch(type)


class Reference(types.Type):  # type: ignore[misc]
    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"&{target}{target.fields}")

    @property
    def mangling_args(self) -> tuple[str, tuple[Any, ...]]:
        return "Reference", (self.target,)


def tuple_type(kind: type, members: list[Any]) -> Any:
    plain = types.BaseTuple.from_types(members, kind)
    return Reference(plain) if kind in REFERENCED else plain


def teach_constructor(kind: type) -> None:
    """What it makes is on the stack of the kernel that calls it."""

    @infer_global(kind)
    class Typing(AbstractTemplate):  # type: ignore[misc]
        def generic(self, members: tuple[Any, ...], _: object) -> Any:
            return tuple_type(kind, [*members])(*members)

    @lower_builtin(kind, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def make(context: Any, builder: Any, signature: Any, members: list[Any]) -> Any:
        value = context.make_tuple(builder, signature.return_type.target, members)
        return cgutils.alloca_once_value(builder, value)


@register_model(Reference)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Reference) -> None:
        super().__init__(manager, kind, manager[kind.target].get_value_type().as_pointer())

    def from_return(self, *_: object) -> Any:
        raise TypeError("a kernel that returns a tuple marked @by_reference must be @pasted")


@typeof_impl.register(tuple)  # type: ignore[untyped-decorator]
def _typeof_tuple(value: tuple[Any, ...], context: Any) -> Any:
    plain = _typeof_any_tuple(value, context)
    return Reference(plain) if type(value) in REFERENCED else plain


@typeof_impl.register(type)  # type: ignore[untyped-decorator]
def _typeof_class(value: type, context: Any) -> Any:
    """Given nothing, numba looks among the functions that it has been taught."""
    return None if value in REFERENCED else _typeof_any_class(value, context)


@unbox(Reference)  # type: ignore[untyped-decorator]
def _unbox(kind: Reference, value: Any, context: Any) -> Any:
    native = context.unbox(kind.target, value)
    address = cgutils.alloca_once_value(context.builder, native.value)
    return NativeValue(address, native.is_error, native.cleanup)


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Reference

    def generic_resolve(self, kind: Reference, name: str) -> Any:
        return dict(zip(kind.target.fields, kind.target, strict=True)).get(name)


@lower_getattr_generic(Reference)  # type: ignore[untyped-decorator]
def _read_field(_: Any, builder: Any, kind: Reference, address: Any, name: str) -> Any:
    return builder.load(cgutils.gep_inbounds(builder, address, 0, kind.target.fields.index(name)))
