# The model in models/ghost: the classifier, with soft labels from a larger encoder.
kind: classifier
teacher:
  model_name_or_path: FacebookAI/roberta-base
  num_train_epochs: 1
  learning_rate: 6.0e-5
  batch_tokens: 768
  frozen_layers: 4
student:
  model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
  num_train_epochs: 3
  learning_rate: 2.0e-4
