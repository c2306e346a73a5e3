"""Numba's type for a named tuple that is marked `@by_reference`: the address of its fields.

Numba would spell a tuple out, with seven words or more for each array in it, at every call.
"""

from typing import Any

from llvmlite import ir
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
from numba.np.arrayobj import get_itemsize, populate_array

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
        return _store(context, builder, signature.return_type, members)


@register_model(Reference)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Reference) -> None:
        stored = [manager[_stored_type(each)].get_value_type() for each in kind.target]
        super().__init__(manager, kind, ir.LiteralStructType(stored).as_pointer())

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
    members = cgutils.unpack_tuple(context.builder, native.value)
    address = _store(context.context, context.builder, kind, members)
    return NativeValue(address, native.is_error, native.cleanup)


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Reference

    def generic_resolve(self, kind: Reference, name: str) -> Any:
        return dict(zip(kind.target.fields, kind.target, strict=True)).get(name)


@lower_getattr_generic(Reference)  # type: ignore[untyped-decorator]
def _read_field(context: Any, builder: Any, kind: Reference, address: Any, name: str) -> Any:
    index = kind.target.fields.index(name)
    member, value = (
        kind.target[index],
        builder.load(cgutils.gep_inbounds(builder, address, 0, index)),
    )
    if _stored_type(member) == member:
        return value
    data, shape = cgutils.unpack_tuple(builder, value)
    strides = [context.get_constant(types.intp, get_itemsize(context, member))]
    for length in cgutils.unpack_tuple(builder, shape)[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    array = context.make_array(member)(context, builder)
    return populate_array(array, data, shape, strides, strides[-1], None)._getvalue()


def _stored_type(member: Any) -> Any:
    """Of an array without gaps, all else follows from its address and its shape."""
    if isinstance(member, types.Array) and member.layout == "C":
        return types.Tuple([types.CPointer(member.dtype), types.UniTuple(types.intp, member.ndim)])
    return member


def _store(context: Any, builder: Any, kind: Reference, values: list[Any]) -> Any:
    address = cgutils.alloca_once(builder, context.get_value_type(kind).pointee)
    for index, (member, value) in enumerate(zip(kind.target, values, strict=True)):
        stored = value
        if _stored_type(member) != member:
            array = context.make_array(member)(context, builder, value)
            stored = context.make_tuple(builder, _stored_type(member), [array.data, array.shape])
        builder.store(stored, cgutils.gep_inbounds(builder, address, 0, index))
    return address
