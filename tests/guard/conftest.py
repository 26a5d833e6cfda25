import pytest
from project import Project


@pytest.fixture(scope="module")
def doubting(tmp_path_factory):
    """Shared by the tests that only ask the gate."""
    project = Project(tmp_path_factory.mktemp("shared") / "shop")
    project.say(
        "The rate limit is probably 75 requests per minute.",
        "iirc their tokens expire after 2 hours",
        "I think the export quota is 5k rows",
        "The reseller commission might be 15%.",
        "Warm-up takes maybe 30 to 40 seconds.",
        "I believe the signature header is X-Hop-Signature",
        "The scanner firmware is probably 2.10.3",
        "The page cache holds maybe two hundred and fifty entries",
        "I think the payout cutoff is 3:30pm",
    )
    return project
