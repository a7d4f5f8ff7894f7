import pytest

from c7score.errors import TransientError


def spoil(server, position):
    def edit(verdicts):
        verdicts[position]["score"] = 140
        return verdicts

    return lambda request: server.edited(request, edit)


def test_only_the_bad_item_is_asked_for_again_with_its_reason(hosted, cases):
    hosted.server.script.append(spoil(hosted.server, 2))
    judged = hosted.judge().grade_answers(cases[:5])
    assert [verdict.score for verdict in judged.verdicts] == [100, 0, 100, 0, 100]
    _, again = hosted.server.prompts
    assert again.count("<c7-item ") == 1
    assert cases[2].question in again
    assert "item 1: score" in again
    assert judged.usage.judge_calls == 2


def test_good_verdicts_are_cached_though_their_neighbour_never_gets_one(hosted, cases):
    hosted.server.script.extend([spoil(hosted.server, 2), spoil(hosted.server, 0)])
    with pytest.raises(TransientError, match="unusable reply"):
        hosted.judge().grade_answers(cases[:5])
    usage = hosted.judge().grade_answers(cases[:5]).usage
    assert (usage.cached_verdicts, usage.judge_calls) == (4, 1)
