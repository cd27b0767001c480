"""Time ONNX Runtime on one thread for loadtest, which starts this.

Usage: python onnx_timer.py MODEL_FOLDER EXPORT_FILE fp32|int8

Each line of input is a JSON object with "ids" and "types". Each line of output
has the model's "output", and the "seconds" that it took.
"""

import contextlib
import json
import sys
import time
from pathlib import Path

import numpy as np
import onnxruntime


def export(folder: Path, target: Path) -> None:
    """Convert the model, for any length of input, as a server would need it."""
    import torch  # Slow to import, and seldom needed.
    from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification

    classifies = AutoConfig.from_pretrained(folder).architectures[0].endswith("ForSequenceClassification")
    loader = AutoModelForSequenceClassification if classifies else AutoModel

    class Network(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = loader.from_pretrained(folder, attn_implementation="eager")

        def forward(self, ids: torch.Tensor, types: torch.Tensor) -> torch.Tensor:
            result: torch.Tensor = self.model(input_ids=ids, token_type_ids=types)[0]
            return result if classifies else result.mean(1)

    torch.set_num_threads(1)
    example = torch.ones((1, 128), dtype=torch.int64)
    partial = target.with_suffix(".part")
    torch.onnx.export(
        Network().eval(),
        (example, torch.zeros_like(example)),
        partial,
        input_names=["ids", "types"],
        dynamic_axes={"ids": {1: "tokens"}, "types": {1: "tokens"}},
        opset_version=17,
        dynamo=False,
    )
    partial.replace(target)


def quantized(exported: Path) -> Path:
    """Return the model with int8 weights in its products, and inputs rounded as they come."""
    from onnxruntime.quantization import QuantType, quantize_dynamic

    target, partial = exported.with_suffix(".int8.onnx"), exported.with_suffix(".part")
    if not target.exists():
        quantize_dynamic(exported, partial, op_types_to_quantize=["MatMul", "Gemm"], weight_type=QuantType.QInt8)
        partial.replace(target)
    return target


def main() -> None:
    """Answer each line of input."""
    folder, target = Path(sys.argv[1]), Path(sys.argv[2])
    with contextlib.redirect_stdout(sys.stderr):
        if not target.exists():
            export(folder, target)
        if sys.argv[3] == "int8":
            target = quantized(target)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL
    session = onnxruntime.InferenceSession(target, options, providers=["CPUExecutionProvider"])
    for line in sys.stdin:
        request = json.loads(line)
        feed = {wanted.name: np.array([request[wanted.name]], dtype=np.int64) for wanted in session.get_inputs()}
        start = time.perf_counter()
        output = session.run(None, feed)[0]
        seconds = time.perf_counter() - start
        print(json.dumps({"seconds": seconds, "output": output[0].tolist()}), flush=True)


if __name__ == "__main__":
    main()
