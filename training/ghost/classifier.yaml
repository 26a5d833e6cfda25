# The model in models/ghost.
kind: classifier
teacher:
  model_name_or_path: FacebookAI/roberta-base
  num_train_epochs: 2
  learning_rate: 5.0e-5
  batch_tokens: 1024
  frozen_layers: 4
student:
  model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
  num_train_epochs: 4
  learning_rate: 2.0e-4
