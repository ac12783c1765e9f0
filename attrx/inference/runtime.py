"""Run a model's graphs on arrays, with ONNX Runtime."""

from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import Any, Protocol

import onnxruntime
from numpy.typing import NDArray

from attrx.model.folder import damaged

Array = NDArray[Any]


class Runtime(Protocol):
    def run(self, graph: str, **inputs: Array) -> Sequence[Array]:
        """Inputs are given in the order of the torch function's parameters."""


class OnnxRuntime:
    """Each call runs on one thread, so results cannot depend on the thread count. Run several calls at once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._sessions: dict[str, tuple[onnxruntime.InferenceSession, list[str]]] = {}
        self._lock = Lock()

    def run(self, graph: str, **inputs: Array) -> Sequence[Array]:
        with self._lock:
            if graph not in self._sessions:
                session = self._open(graph)
                # The exporter drops an input that nothing reads, such as the word counts under some heads.
                self._sessions[graph] = session, [given.name for given in session.get_inputs()]
        session, names = self._sessions[graph]
        return session.run(None, {name: inputs[name] for name in names})

    def _open(self, graph: str) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # shapes seldom repeat
        options.log_severity_level = 4
        try:
            return onnxruntime.InferenceSession(
                self._folder / f"{graph}.onnx", options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise damaged(self._folder, f"{graph}.onnx does not load") from error
