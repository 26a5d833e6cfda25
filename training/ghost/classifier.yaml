# The model in models/ghost. `make run` trains it too.
kind: classifier
student:
  model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
  num_train_epochs: 3
  learning_rate: 2.0e-4
