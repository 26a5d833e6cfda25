"""`python -m credence.hooks`: the hook for PreToolUse."""

from credence.agents.hook import main

if __name__ == "__main__":
    main()
