"""Writing a network down as ONNX operations, and running it on one core with ONNX Runtime."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from folkgraph.models.backends.interface import Floats
from folkgraph.models.download.hub import kept_file
from folkgraph.workspace.fingerprints import code_fingerprint

#: A value in a computation, by its name, or a constant.
Operand = str | NDArray[Any] | np.generic

#: The operations that ONNX Runtime adds to the standard ones.
_EXTENSION = "com.microsoft"
_EXTENDED = frozenset({"MatMulIntegerToFloat", "FusedMatMul", "Gelu"})


class Computation:
    def __init__(self, **inputs: type[np.generic]) -> None:
        import onnx

        self._onnx, self._graph = onnx, onnx.GraphProto(name="folkgraph")
        for name, kind in inputs.items():
            number = onnx.helper.np_dtype_to_tensor_dtype(np.dtype(kind))
            self._graph.input.append(onnx.helper.make_tensor_value_info(name, number, None))

    def __call__(self, operation: str, *operands: Operand, **attributes: Any) -> str:
        """Add an operation, and give the name of its result."""
        return self.results(1, operation, *operands, **attributes)[0]

    def results(self, count: int, operation: str, *operands: Operand, **attributes: Any) -> list[str]:
        names = [f"result {len(self._graph.node)}.{place}" for place in range(count)]
        domain = _EXTENSION if operation in _EXTENDED else ""
        inputs = list(map(self._name, operands))
        self._graph.node.append(
            self._onnx.helper.make_node(operation, inputs, names, domain=domain, **attributes)
        )
        return names

    def program(self, *outputs: str) -> bytes:
        helper = self._onnx.helper
        self._graph.output.extend(map(helper.make_empty_tensor_value_info, outputs))
        versions = [helper.make_opsetid("", 21), helper.make_opsetid(_EXTENSION, 1)]
        return bytes(
            helper.make_model(self._graph, opset_imports=versions, ir_version=10).SerializeToString()
        )

    def _name(self, operand: Operand) -> str:
        if isinstance(operand, str):
            return operand
        name = f"constant {len(self._graph.initializer)}"
        self._graph.initializer.append(self._onnx.numpy_helper.from_array(np.asarray(operand), name))
        return name


class Program:
    """Any number of threads may run it at once."""

    def __init__(self, file: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or it reports to its maker, from the moment of its import
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # in case the caller's program has imported it first
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it keeps a plan for every shape of batch
        # That fusion is ten times slower than the two operations that it replaces.
        self._session = onnxruntime.InferenceSession(
            file, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )

    def __call__(self, **inputs: NDArray[Any]) -> list[Floats]:
        return list(self._session.run(None, inputs))


def stored(write: Callable[[], bytes], *depends_on: object) -> Program:
    """A program that is written once for each user, since importing `onnx` takes longer than most uses."""
    return Program(kept_file(".onnx", write, code_fingerprint(__name__), *depends_on))


@cache
def has_exact_signed_products() -> bool:
    """An x86 processor without VNNI caps its sums of products of signed bytes. Unsigned ones are slower."""
    size = 64

    def product() -> bytes:
        add = Computation(rows=np.uint8)
        return add.program(add("MatMulInteger", "rows", np.full((size, size), 127, np.int8)))

    (sums,) = stored(product)(rows=np.full((size, size), 255, np.uint8))
    return bool((sums == 127 * 255 * size).all())
