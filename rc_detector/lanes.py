"""The network's arithmetic on sixteen channels at once, in vector registers, which Numba's vectoriser does not manage.

The operations run on any CPU. On x86 a multiply-add becomes `pmaddwd`, at twice the rate of floating point.
Maps are int16, and their sums saturate. Nothing here checks an index.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function, raw_memcpy, unpack_tuple
from numba.extending import intrinsic, models, register_model

LANES = 16
GROUP = 6  # pixels: with AVX2 their sums fill twelve of the sixteen registers. Other CPUs take a third at once
WEIGHT_BITS = 11  # a weight's bits after the binary point
# Winograd's matrices, from four values of a line to four terms, and from four products to two results.
_SPLITTING = (1, 0, -1, 0), (0, 1, 1, 0), (0, -1, 1, 0), (0, 1, 0, -1)
_JOINING = (1, 1, 1, 0), (0, 1, -1, -1)
_INT16, _INT32 = ir.IntType(16), ir.IntType(32)
_NARROW, _WIDE = ir.VectorType(_INT16, LANES), ir.VectorType(_INT32, LANES)
_SUMS = ir.ArrayType(_WIDE, GROUP)
_INDEX, _STEPS = types.intp, types.UniTuple(types.intp, 2)
_intrinsic: Any = intrinsic  # its own type does not know that callers leave out the first parameter
Definition = tuple[Any, Callable[..., Any]]  # an intrinsic's signature, and what generates its code


class SumsType(types.Type):
    def __init__(self) -> None:
        super().__init__("Sums")


@register_model(SumsType)
class SumsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: SumsType) -> None:
        super().__init__(manager, numba_type, _SUMS)


sums_type = SumsType()


@_intrinsic
def pixels_at_once(typing: Any) -> Definition:
    """How many pixels the sums stand for on this CPU. It divides GROUP."""
    return _INDEX(), lambda context, *_: context.get_constant(_INDEX, _pixels_at_once(context))


@_intrinsic
def start_sums(typing: Any, biases: Any, start: Any) -> Definition:
    """Every pixel's sums begin as int32 `biases[start:]`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bias = _Array(context, builder, biases, arguments[0]).load(_WIDE, arguments[1])
        sums = ir.Constant(_SUMS, None)
        for pixel in range(_pixels_at_once(context)):
            sums = builder.insert_value(sums, bias, pixel)
        return sums

    return sums_type(biases, _INDEX), generate


@_intrinsic
def multiply_add(
    typing: Any, sums: Any, flat: Any, sources: Any, first: Any, at: Any, weights: Any, start: Any
) -> Definition:
    """Lane k of pixel p gains the two values at `sources[first + p] + at` times the two weights at `start + 2k`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums, values, starts, first, at, factors, start = arguments
        values, starts = _Array(context, builder, flat, values), _Array(context, builder, sources, starts)
        factors = _Array(context, builder, weights, factors).load(ir.VectorType(_INT16, 2 * LANES), start)
        pair_sums = _pair_sums_by_avx2 if _has_avx2(context) else _pair_sums
        for pixel in range(_pixels_at_once(context)):
            pair = values.load(_INT32, starts.item(first, pixel), at)
            gain = pair_sums(builder, builder.bitcast(_repeat(builder, pair), factors.type), factors)
            sums = builder.insert_value(sums, builder.add(builder.extract_value(sums, pixel), gain), pixel)
        return sums

    return sums_type(sums, flat, sources, _INDEX, _INDEX, weights, _INDEX), generate


@_intrinsic
def store_sums(
    typing: Any, sums: Any, flat: Any, skips: Any, targets: Any, first: Any, lane: Any, lowest: Any
) -> Definition:
    """Pixel p's values at `targets[first + p] + lane` become its sums plus those at its skip, or at least `lowest`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums, values, added, written, first, lane, lowest = arguments
        values = _Array(context, builder, flat, values)
        added, written = _Array(context, builder, skips, added), _Array(context, builder, targets, written)
        for pixel in range(_pixels_at_once(context)):
            result = builder.ashr(builder.extract_value(sums, pixel), ir.Constant(_WIDE, [WEIGHT_BITS] * LANES))
            for beyond, limit in (("<", -(2**15)), (">", 2**15 - 1)):
                result = _limited(builder, result, beyond, ir.Constant(_WIDE, [limit] * LANES))
            skipped = values.load(_NARROW, added.item(first, pixel), lane)
            result = _signed_sum(builder, (1, 1), (builder.trunc(result, _NARROW), skipped))
            values.store(_limited(builder, result, "<", _repeat(builder, lowest)), written.item(first, pixel), lane)

    return types.void(sums, flat, skips, targets, _INDEX, _INDEX, types.int16), generate


@_intrinsic
def split_tile(typing: Any, flat: Any, source: Any, steps: Any, target: Any, term_step: Any) -> Definition:
    """The 16 terms of the 4x4 window at `source`, whose rows and columns are `steps` apart."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, source, steps, target, term_step = arguments
        values = _Array(context, builder, flat, values)
        window = [values.load(_NARROW, source, offset) for offset in _block(builder, 4, steps)]
        for k, term in enumerate(_transformed(builder, _SPLITTING, window)):
            values.store(term, target, builder.mul(term_step, term_step.type(k)))

    return types.void(flat, _INDEX, _STEPS, _INDEX, _INDEX), generate


@_intrinsic
def join_tile(
    typing: Any, flat: Any, source: Any, term_step: Any, skip: Any, has_skip: Any, target: Any, steps: Any, lowest: Any
) -> Definition:
    """The 2x2 pixels at `target`, from the 16 products at `source`. The rest is as in `store_sums`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, source, term_step, skip, has_skip, target, steps, lowest = arguments
        values = _Array(context, builder, flat, values)
        products = [values.load(_NARROW, source, builder.mul(term_step, term_step.type(k))) for k in range(16)]
        for result, offset in zip(_transformed(builder, _JOINING, products), _block(builder, 2, steps), strict=True):
            result = _signed_sum(builder, (1, 1), (result, values.load(_NARROW, skip, builder.mul(offset, has_skip))))
            values.store(_limited(builder, result, "<", _repeat(builder, lowest)), target, offset)

    return types.void(flat, _INDEX, _INDEX, _INDEX, _INDEX, _INDEX, _STEPS, types.int16), generate


@_intrinsic
def copy_values(typing: Any, source: Any, start: Any, target: Any, target_start: Any, count: Any) -> Definition:
    """`target[target_start:][:count] = source[start:][:count]`, for two int16 arrays that do not overlap."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        read, start, written, target_start, count = arguments
        read = _Array(context, builder, source, read).address(_INT16, [start])
        written = _Array(context, builder, target, written).address(_INT16, [target_start])
        raw_memcpy(builder, written, read, count, itemsize=2)

    return types.void(source, _INDEX, target, _INDEX, _INDEX), generate


class _Array:
    """Generates reads and writes of a contiguous array, at the sum of some indices."""

    def __init__(self, context: Any, builder: Any, array_type: Any, array: Any) -> None:
        self._builder = builder
        self._data = context.make_array(array_type)(context, builder, array).data

    def load(self, kind: Any, *indices: Any) -> Any:
        return self._builder.load(self.address(kind, indices), align=2)

    def store(self, value: Any, *indices: Any) -> None:
        self._builder.store(value, self.address(value.type, indices), align=2)

    def item(self, first: Any, later: int) -> Any:
        """The int32 at `first + later`, as an index."""
        return self._builder.sext(self.load(_INT32, first, first.type(later)), first.type)

    def address(self, kind: Any, indices: Sequence[Any]) -> Any:
        address = self._data
        for index in indices:
            address = self._builder.gep(address, [index], inbounds=True)
        return self._builder.bitcast(address, kind.as_pointer())


def _has_avx2(context: Any) -> bool:
    _, _, cpu_features = context.codegen().magic_tuple()
    return "+avx2" in cpu_features.split(",")


def _pixels_at_once(context: Any) -> int:
    return GROUP if _has_avx2(context) else GROUP // 3


def _block(builder: Any, side: int, steps: Any) -> list[Any]:
    """The offsets of a square of pixels, row by row."""
    row_step, column_step = unpack_tuple(builder, steps)
    return [
        builder.add(builder.mul(row_step, row_step.type(row)), builder.mul(column_step, row_step.type(column)))
        for row, column in product(range(side), repeat=2)
    ]


def _transformed(builder: Any, matrix: Sequence[Sequence[int]], square: Sequence[Any]) -> list[Any]:
    """`matrix` times a 4x4 `square` times the matrix's transpose. Both squares go row by row."""
    rows = [[_signed_sum(builder, signs, square[column::4]) for column in range(4)] for signs in matrix]
    return [_signed_sum(builder, signs, row) for row in rows for signs in matrix]


def _signed_sum(builder: Any, signs: Sequence[int], vectors: Sequence[Any]) -> Any:
    total = ir.Constant(_NARROW, None)
    for sign, name in ((1, "sadd"), (-1, "ssub")):
        kind = ir.FunctionType(_NARROW, [_NARROW, _NARROW])
        saturating = get_or_insert_function(builder.module, kind, f"llvm.{name}.sat.v{LANES}i16")
        for its_sign, vector in zip(signs, vectors, strict=True):
            total = builder.call(saturating, [total, vector]) if its_sign == sign else total
    return total


def _limited(builder: Any, vector: Any, beyond: str, limit: Any) -> Any:
    return builder.select(builder.icmp_signed(beyond, vector, limit), limit, vector)


def _pair_sums(builder: Any, values: Any, factors: Any) -> Any:
    wide = ir.VectorType(_INT32, 2 * LANES)
    products = builder.mul(builder.sext(values, wide), builder.sext(factors, wide))
    return builder.add(*(_pick(builder, products, range(first, 2 * LANES, 2)) for first in (0, 1)))


def _pair_sums_by_avx2(builder: Any, values: Any, factors: Any) -> Any:
    """The same with the instruction named, since the LLVM of Numba 0.55 does not find it."""
    kind = ir.FunctionType(ir.VectorType(_INT32, LANES // 2), [_NARROW, _NARROW])
    pmaddwd = get_or_insert_function(builder.module, kind, "llvm.x86.avx2.pmadd.wd")
    low, high = (
        builder.call(pmaddwd, [_pick(builder, vector, range(first, first + LANES)) for vector in (values, factors)])
        for first in (0, LANES)
    )
    return builder.shuffle_vector(low, high, ir.Constant(_WIDE, list(range(LANES))))


def _repeat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, LANES)(ir.Undefined), value, _INT32(0))
    return _pick(builder, first, [0] * LANES)


def _pick(builder: Any, vector: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(_WIDE, list(lanes)))
