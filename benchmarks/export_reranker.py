"""Exports the default reranker's safetensors to a folder that `search.reranker_model` can name.

It is for where the repository's own ONNX files cannot be had. Run it in an environment of its own:

    pip install torch transformers onnx onnxruntime
    python benchmarks/export_reranker.py FOLDER
"""

import shutil
import sys
import tempfile
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import AutoModelForSequenceClassification

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
FILE = "onnx/model_quint8_avx2.onnx"
INPUTS = ["input_ids", "attention_mask", "token_type_ids"]


class Logits(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.model = AutoModelForSequenceClassification.from_pretrained(MODEL, attn_implementation="eager")

    def forward(self, ids, mask, types):
        return self.model(input_ids=ids, attention_mask=mask, token_type_ids=types).logits


if __name__ == "__main__":
    folder, ids = Path(sys.argv[1]), torch.tensor([[101, 2054, 102, 2023, 102]])
    (folder / FILE).parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        whole = Path(temporary, "model.onnx")
        torch.onnx.export(
            Logits().eval(),
            (ids, torch.tensor([[1, 1, 1, 1, 0]]), torch.zeros_like(ids)),
            whole,
            input_names=INPUTS,
            output_names=["logits"],
            dynamic_axes={name: {0: "batch", 1: "tokens"} for name in INPUTS},
            opset_version=17,
            dynamo=False,
        )
        # Without VNNI, products of full 8-bit weights overflow.
        quantize_dynamic(whole, folder / FILE, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True)
    shutil.copyfile(hf_hub_download(MODEL, "tokenizer.json"), folder / "tokenizer.json")
