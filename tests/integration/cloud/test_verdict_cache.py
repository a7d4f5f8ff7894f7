def test_cache_takes_more_than_one_batch_and_repeated_keys(cloud):
    verdicts = {f"key{number}": f'{{"reason": "é {number}"}}' for number in range(130)}
    cloud.service.verdicts.put_many(verdicts)
    assert cloud.service.verdicts.get_many(["key1", "unknown", *verdicts]) == verdicts
    assert cloud.service.verdicts.get_many([]) == {}
