# The model in models/values.
kind: values
min_export_agreement: 0.93
teacher:
  model_name_or_path: FacebookAI/roberta-base
  num_train_epochs: 2
  learning_rate: 8.0e-5
  batch_tokens: 1024
  frozen_layers: 4
student:
  model_name_or_path: sentence-transformers/all-MiniLM-L12-v2
  num_train_epochs: 4
  learning_rate: 2.0e-4
  batch_tokens: 1024
