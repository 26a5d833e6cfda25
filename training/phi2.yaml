# Phi-2 in 16 bits, on one T4. `credence pipeline` picks it on a GPU of 14 GB or more.
model_name_or_path: microsoft/phi-2
lora_r: 16
lora_alpha: 32
lora_target_modules: [q_proj, k_proj, v_proj, dense, fc1, fc2]
seed: 7
max_length: 2048  # Phi-2's context.
qualifier_weight: 0.3
# Few pairs are longer, so the rest need not be computed twice.
checkpoint_above_tokens: 1024

sft:
  doubt_weight: 2
  num_train_epochs: 1
  learning_rate: 2.0e-4
  warmup_steps: 0.03
  # One row at a time needs no padding.
  per_device_train_batch_size: 1
  gradient_accumulation_steps: 8
  activation_checkpointing: true
  save_steps: 100

dpo:
  doubt_weight: 2
  num_train_epochs: 3
  learning_rate: 1.0e-5
  warmup_steps: 0.1
  beta: 0.1
  # The "sft" term keeps DPO from lowering the chosen summary along with the rejected one.
  loss_type: [sigmoid, sft]
  loss_weights: [1.0, 1.0]
  per_device_train_batch_size: 1
  gradient_accumulation_steps: 16
  activation_checkpointing: true
  save_steps: 50
