"""Serves an adapter to `--writer command`: reads a task's JSON on stdin, and prints the reply."""

import argparse
import json
import sys

from peft import AutoPeftModelForCausalLM
from transformers import AutoTokenizer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("adapter")
    parser.add_argument("--reply-tokens", type=int, default=4096)
    given, task = parser.parse_args(), json.load(sys.stdin)
    model = AutoPeftModelForCausalLM.from_pretrained(given.adapter, device_map="auto")
    tokenizer = AutoTokenizer.from_pretrained(given.adapter)
    if model.device.type == "cpu":
        model = model.float()  # half precision is slow there
    messages = [{"role": "system", "content": task["system"]}, {"role": "user", "content": task["prompt"]}]
    prompt = tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_dict=True, return_tensors="pt")
    (tokens,) = model.generate(**prompt.to(model.device), max_new_tokens=given.reply_tokens, do_sample=False)
    print(tokenizer.decode(tokens[prompt["input_ids"].shape[1] :], skip_special_tokens=True))


if __name__ == "__main__":
    main()
