"""A binary heap of whole numbers, which gives up the least first."""

from skirmish.engine.jit.kernels import kernel
from skirmish.engine.jit.structs import Struct


class Heap(Struct):
    size: int
    entries: list[int]


@kernel
def push(heap: Heap, entry: int) -> None:
    entries, place = heap.entries, heap.size
    heap.size += 1
    while place and entries[place - 1 >> 1] > entry:
        entries[place], place = entries[place - 1 >> 1], place - 1 >> 1
    entries[place] = entry


@kernel
def pop(heap: Heap) -> int:
    heap.size -= 1
    entries, size, place = heap.entries, heap.size, 0
    least, last = entries[0], entries[size]
    while 2 * place + 1 < size:
        child = 2 * place + 1 + (entries[2 * place + 2] < entries[2 * place + 1])
        if entries[child] >= last:
            break
        entries[place], place = entries[child], child
    entries[place] = last
    return least
