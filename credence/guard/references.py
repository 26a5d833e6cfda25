"""Which earlier statement do these words mean?"""

import re

from credence.claims.stance import without_stance
from credence.claims.statement import AROUND, CONVERTED, EXACT, GENERAL, KIN, SUBJECT, TEXT, Statement
from credence.claims.subjects import content_stems
from credence.claims.units import DIMENSIONS

Forms = dict[str, list[str]]

_WORTH = {SUBJECT: 1.0, GENERAL: 0.6, KIN: 0.3, AROUND: 0.25}
_DIMENSION = {names.split()[0]: name for name, units in DIMENSIONS.items() for names in units}


def _as_said(forms: Forms) -> Forms:
    """The figures as they were said, or the spellings of a value that is no figure."""
    return {form: how for form, how in forms.items() if how[0] == EXACT} or forms


def _dimensions(forms: Forms) -> set[str]:
    said = list(_as_said(forms).values())
    if any(how == TEXT for how, *_ in said):
        return {TEXT}
    return {_DIMENSION.get(unit, "count") for _, *units in said for unit in units}


def is_same_value(said: Forms, earlier: Forms) -> bool:
    for form, (how, *units) in _as_said(said).items():
        if form in earlier:
            their_how, *theirs = earlier[form]
            # A bare 7200 may be 2 hours; a bare 2 is not 120 minutes.
            is_plain = CONVERTED not in (how, their_how) or len(form) > 2
            if set(units) & set(theirs) or (is_plain and not (units and theirs)):
                return True
    return False


def is_whole_value(said: Forms, earlier: Forms) -> bool:
    """Not just one end of a range, which leaves the rest of it wrong."""
    ranges = [sum(how[0] == EXACT for how in forms.values()) > 1 for forms in (said, earlier)]
    return is_same_value(said, earlier) and ranges[0] >= ranges[1]


def could_replace(said: Forms, earlier: Forms) -> bool:
    """A duration corrects a duration, and a name a name."""
    new, old = _dimensions(said), _dimensions(earlier)
    if (TEXT in new) != (TEXT in old):
        # 14.11 reads as a figure, and 14.11.2 as text.
        return not (new and old) and any(form[0].isdigit() for form in (said if new else earlier))
    return bool(earlier) and (not new or not old or bool(new & old))


def closeness(text: str, statement: Statement) -> float:
    return sum(_WORTH[statement.terms[stem]] for stem in content_stems(text) if stem in statement.terms)


def strangeness(text: str, statement: Statement) -> int:
    """How many words of the text speak of something else."""
    return len(content_stems(without_stance(text)) - statement.terms.keys())


def is_same_claim(new: Statement, earlier: Statement) -> bool:
    if new.quote == earlier.quote and new.values == earlier.values:
        return True
    ours, theirs = new.subject_stems(), earlier.subject_stems()
    if not new.forms and not earlier.forms:
        return len(ours & theirs) >= 0.7 * len(ours | theirs)
    # "Stripe's rate limit" and "GitHub's rate limit" differ, though both are 100.
    specific = [
        {stem for stem in stems if one.terms[stem] == SUBJECT} for one, stems in ((new, ours), (earlier, theirs))
    ]
    differ = specific[0] - earlier.terms.keys() and specific[1] - new.terms.keys()
    is_alike = not differ and (ours & theirs or not ours or not theirs)
    return (
        bool(is_alike)
        and is_same_value(new.forms, earlier.forms)
        and not (_numbered(new) - _numbered(earlier) and _numbered(earlier) - _numbered(new))
    )


def _numbered(statement: Statement) -> set[str]:
    """Names such as shard7 tell claims apart, and have no stem of their own."""
    return set(re.findall(r"\w*\d\w*", statement.quote.replace("".join(statement.values[:1]), "")))
