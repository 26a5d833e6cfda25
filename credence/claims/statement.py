"""One thing that someone said, in the form that the guard stores and matches."""

# No dataclass: importing that module would double the gate's running time.


class Statement:
    def __init__(
        self,
        quote: str,
        subject: str,
        values: list[str],
        label: str,
        doubt: str | None,
        kind: str,
        speaker: str,
        forms: dict[str, list[str]],
        terms: dict[str, str],
    ) -> None:
        self.quote, self.subject, self.values = quote, subject, values
        self.label, self.doubt, self.speaker = label, doubt, speaker
        self.kind = kind
        """price, limit, version, performance, forecast or other."""
        self.forms = forms
        """Each way to write the value, and what it then is: [EXACT, CONVERTED, WITHIN or TEXT, its units...].

        The unit "" is a count of things.
        """
        self.terms = terms
        """Stems that tell of its subject, each with how it does."""
        self.subject_stems = {stem for stem, role in terms.items() if role in (SUBJECT, GENERAL)}

    def fields(self) -> dict[str, object]:
        names = ("quote", "subject", "values", "label", "doubt", "kind", "speaker", "forms", "terms")
        return {name: getattr(self, name) for name in names}

    def keys(self) -> set[str]:
        """What the text of a write must contain if it is to hold the value."""
        return {max(form.split(), key=len) for form in self.forms}


EXACT, CONVERTED, WITHIN, TEXT = "exact", "converted", "within", "text"
# A word of its clause, or a very general one; a word from further off; what code calls the first, or the last.
SUBJECT, GENERAL, AROUND, KIN, REMOTE = "s", "g", "a", "k", "r"
