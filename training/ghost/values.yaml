# The model in models/values.
kind: values
min_export_agreement: 0.93
student:
  model_name_or_path: sentence-transformers/all-MiniLM-L12-v2
  num_train_epochs: 5
  learning_rate: 2.0e-4
  batch_tokens: 1536
  dropout: 0.1
