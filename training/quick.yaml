# What `make run` trains without a GPU.
model_name_or_path: HuggingFaceTB/SmolLM2-135M-Instruct
lora_r: 32
lora_alpha: 64
lora_target_modules: all-linear
seed: 7
max_length: 640  # Long conversations cost the most time for each claim that they teach.
qualifier_weight: 0.3
eval_conversations: 60

sft:
  max_examples: 720
  num_train_epochs: 1
  learning_rate: 6.0e-4
  warmup_steps: 0.05
  per_device_train_batch_size: 1
  gradient_accumulation_steps: 4

dpo:
  max_examples: 120
  num_train_epochs: 1
  learning_rate: 3.0e-5
  warmup_steps: 0.1
  beta: 0.1
  loss_type: [sigmoid, sft]
  loss_weights: [1.0, 1.0]
  per_device_train_batch_size: 1
  gradient_accumulation_steps: 4
