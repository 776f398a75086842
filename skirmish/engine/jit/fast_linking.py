"""Compiling all kernels as one program.

Left to itself, Numba optimises each function together with all that it calls, and makes machine code for it.
With calls ten deep, the same code is optimised ten times. Here a kernel is only translated, and the work is
done once, for the entry point, which cuts the wait to a fifth. This leans on Numba's insides, so pyproject.toml
allows only the versions that are known to take it.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from numba import types
from numba.core import compiler, config
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin


class _Translation(JITCodeLibrary):  # type: ignore[misc]
    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
                function.attributes.add("optsize")  # the loops are short, so unrolling them only costs
        super().add_ir_module(module)

    def _optimize_final_module(self) -> None:
        """The entry point that links this in will optimise it."""

    def _finalize_final_module(self) -> None:
        self._finalized = True


@cache
def _translate(function: Callable[..., Any], arguments: tuple[Any, ...], inline: bool) -> Any:
    flags = compiler.Flags()
    flags.forceinline = inline
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.error_model, flags.boundscheck = False, "numpy", bool(config.BOUNDSCHECK)
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = _Translation(target.codegen(), function.__name__)
    return compiler.compile_internal(typing, target, library, function, arguments, None, flags, {})


def register(function: Callable[..., Any], inline: bool) -> None:
    """Let compiled code call this function."""

    class Typing(AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: tuple[Any, ...], _keywords: object) -> Any:
            return _translate(function, tuple(map(types.unliteral, arguments)), inline).signature

    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        translated = _translate(function, signature.args, inline)
        context.add_linking_libs([translated.library])
        if config.BOUNDSCHECK:
            return context.call_internal(builder, translated.fndesc, signature, values)
        # Only a bounds check can raise.
        return context.call_internal_no_propagate(builder, translated.fndesc, signature, values)[1]

    infer_global(function, types.Function(Typing))
    lower_builtin(function, types.VarArg(types.Any))(call)
