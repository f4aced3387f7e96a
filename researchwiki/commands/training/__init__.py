"""`export --format sft|dpo|grpo`: training data in TRL's formats."""
