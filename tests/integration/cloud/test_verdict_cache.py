import pytest

from c7score.judges.embedded.judge import EmbeddedJudge
from tests.formats import snippet


def test_cache_takes_more_than_one_batch_and_repeated_keys(cloud):
    verdicts = {f"key{number}": f'{{"reason": "é {number}"}}' for number in range(130)}
    cloud.service.verdicts.put_many(verdicts)
    assert cloud.service.verdicts.get_many(["key1", "unknown", *verdicts]) == verdicts
    assert cloud.service.verdicts.get_many([]) == {}


@pytest.mark.parametrize("damage", [None, {"N": "3"}, {"B": b"\xff"}, {"M": {}}, {"S": '{"cl'}])
def test_a_damaged_item_is_judged_again_and_replaced(cloud, damage):
    judge, dynamodb = EmbeddedJudge(None, cloud.service.verdicts), cloud.client("dynamodb")
    snippets = [snippet("Open a gauge", "open()"), snippet("Close a gauge", "close()")]
    first = judge.review_snippets(snippets)
    key = dynamodb.scan(TableName="VerdictTable")["Items"][0]["pk"]
    item = {"pk": key} | ({"verdict": damage} if damage else {})
    dynamodb.put_item(TableName="VerdictTable", Item=item)
    for cached in (1, 2):
        again = judge.review_snippets(snippets)
        assert (again.verdicts, again.usage.cached_verdicts) == (first.verdicts, cached)
