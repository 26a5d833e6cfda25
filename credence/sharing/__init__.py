"""Taking a run elsewhere: to Kaggle, and to the Hugging Face Hub."""
