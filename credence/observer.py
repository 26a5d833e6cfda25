"""`python -m credence.observer`: the hook for UserPromptSubmit."""

from credence.agents.hook import main

if __name__ == "__main__":
    main()
