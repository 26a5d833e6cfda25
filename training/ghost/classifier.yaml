# The classifier with no teacher, which is quick enough for `make run`.
kind: classifier
student:
  model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
  num_train_epochs: 3
  learning_rate: 2.0e-4
