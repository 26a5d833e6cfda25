# The adapter in models/summariser.
model_name_or_path: HuggingFaceTB/SmolLM2-135M-Instruct
lora_r: 32
lora_alpha: 64
lora_target_modules: all-linear
seed: 7
max_length: 2560
qualifier_weight: 0.3

sft:
  max_examples: 4100
  doubt_weight: 2
  num_train_epochs: 1
  learning_rate: 5.0e-4
  warmup_steps: 0.03
  # One row at a time needs no padding, and is as fast as a batch on a CPU.
  per_device_train_batch_size: 1
  gradient_accumulation_steps: 4

dpo:
  max_examples: 400
  on_policy: true
  doubt_weight: 4
  num_train_epochs: 2
  learning_rate: 2.0e-5
  warmup_steps: 0.1
  beta: 0.1
  # The "sft" term keeps DPO from lowering the chosen summary along with the rejected one.
  loss_type: [sigmoid, sft]
  loss_weights: [1.0, 1.0]
  per_device_train_batch_size: 1
  gradient_accumulation_steps: 8
