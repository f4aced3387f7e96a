"""Trains a LoRA adapter on a file from `researchwiki export --format sft|dpo|grpo`. See docs/training.md."""

import argparse
from pathlib import Path

import torch
import trl
from datasets import load_dataset
from peft import AutoPeftModelForCausalLM, LoraConfig
from transformers import AutoModelForCausalLM, AutoTokenizer

from researchwiki import check_reward


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trainer", choices=["sft", "dpo", "grpo"])
    parser.add_argument("data", type=Path)
    parser.add_argument("output", help="a folder for the adapter")
    parser.add_argument("--model", required=True, help="a chat model's name or folder, or an adapter to go on with")
    parser.add_argument("--steps", type=int, default=-1, help="default: three passes over the data")
    parser.add_argument("--rate", type=float, help="the learning rate; default: 1e-4 for sft, else 1e-5")
    parser.add_argument("--batch", type=int, default=8, help="rows in a step; for grpo, replies to one prompt")
    parser.add_argument("--reply-tokens", type=int, default=4096, help="the longest reply that grpo samples")
    return parser.parse_args()


def main() -> None:
    given, has_gpu = arguments(), torch.cuda.is_available()
    goes_on = (Path(given.model) / "adapter_config.json").exists()
    dtype = torch.bfloat16 if has_gpu else torch.float32
    if goes_on:
        model = AutoPeftModelForCausalLM.from_pretrained(given.model, dtype=dtype, is_trainable=True)
    else:
        model = AutoModelForCausalLM.from_pretrained(given.model, dtype=dtype)
    shared = {
        "model": model,
        "processing_class": AutoTokenizer.from_pretrained(given.model),
        "train_dataset": load_dataset("json", data_files=str(given.data), split="train"),
        "peft_config": None if goes_on else LoraConfig(r=16, target_modules="all-linear", task_type="CAUSAL_LM"),
    }
    settings = {
        "output_dir": given.output,
        "max_steps": given.steps,
        "per_device_train_batch_size": 1,
        "gradient_accumulation_steps": given.batch,
        "learning_rate": given.rate or (1e-4 if given.trainer == "sft" else 1e-5),
        "use_cpu": not has_gpu,
        "bf16": has_gpu,
        "logging_steps": 1,
        "save_strategy": "no",
        "report_to": "none",
    }
    # TRL cuts a row at 1,024 tokens unless told otherwise, which would leave no reply to learn from.
    if given.trainer == "sft":
        trainer = trl.SFTTrainer(args=trl.SFTConfig(max_length=None, **settings), **shared)
    elif given.trainer == "dpo":
        trainer = trl.DPOTrainer(args=trl.DPOConfig(max_length=None, **settings), **shared)
    else:
        config = trl.GRPOConfig(num_generations=given.batch, max_completion_length=given.reply_tokens, **settings)
        trainer = trl.GRPOTrainer(args=config, reward_funcs=check_reward, **shared)
    trainer.train()
    trainer.save_model()
    trainer.save_state()


if __name__ == "__main__":
    main()
