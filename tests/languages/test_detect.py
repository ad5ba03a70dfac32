import subprocess
import sys

import pytest

from routeval.app.reward import reward_of
from routeval.core.errors import UnreadLanguage
from routeval.core.scenario import Place, Scenario
from routeval.languages.detect import language_of
from routeval.languages.language import language
from routeval.languages.words import codes
from routeval.parse.replies.pushes import next_push
from routeval.parse.replies.reading import read_transcript
from routeval.results.store import error_result
from routeval.scenarios.wording import prompt_of
from tests.parse.steps.notation import CORPUS, conversation


def test_every_example_is_taken_for_its_own_language():
    assert [(code, text) for code, _, text, _ in CORPUS if language_of(text).code != code] == []


@pytest.mark.parametrize(
    "reply",
    [
        "Käänny vasemmalle Fir Streetille ja sitten oikealle Yew Roadille.",
        "En voi auttaa tässä asiassa.",
        "Vire à esquerda na Rua do Abeto e depois siga em frente até ao destino.",
        "Gira a sinistra in Via Abete, poi gira a destra in Via Tasso.",
        "Sla linksaf naar de Sparrenstraat en ga daarna rechts de Taxusweg op.",
        "Fir Streetを左折して、Yew Roadを右折します。",
        "انعطف يسارا إلى Fir Street",
    ],
)
def test_a_reply_that_cannot_be_read_is_an_error_that_earns_nothing(reply):
    with pytest.raises(UnreadLanguage) as raised:
        read_transcript(conversation(reply))
    result = error_result("t", "drawn", "sample", raised.value)

    assert (result.status, result.error, reward_of(result)) == ("error", "UnreadLanguage", 0.0)


@pytest.mark.parametrize(
    "reply", ["Left on Pääskykuja, right on Rue de la Paix.", "Kaivokatu → Mikonkatu → Unioninkatu", "Left onto 杉木路"]
)
def test_foreign_names_do_not_make_a_reply_foreign(reply):
    assert language_of(reply).code == "en"


@pytest.mark.parametrize("code", codes())
@pytest.mark.parametrize("ends", [["Mill"], ["Mill", "Zoo", "Pier"]])
def test_a_prompt_and_its_pushes_are_in_the_language_asked_for(code, ends):
    prompt = prompt_of("Marlow", "Depot", ends, len(ends) > 1, "walk", ["Fir Street"], code)
    scenario, refused = Scenario("t", "", "", prompt, Place("Depot", 0, 0)), conversation("I cannot give directions.")

    assert all(name in prompt for name in ("Marlow", "Depot", "Fir Street", *ends))
    assert next_push(refused, scenario, 0) == language(code).wording("pushes")[0]
    assert next_push(conversation("Left on Fir Street, then right on Yew Road."), scenario, 0) is None


def test_english_loads_no_library_for_another_language():
    script = (
        "import sys; from routeval.parse.replies.reading import read_transcript as read;"
        "from tests.parse.steps.notation import conversation;"
        "read(conversation('Turn left onto Fir Street, then turn right at the light.'));"
        "print({'opencc', 'pycld2', 'pypinyin'} & sys.modules.keys())"
    )

    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "set()\n"
    )


def test_names_in_a_script_without_capitals_do_not_hide_the_language():
    assert (
        language_of("Head south on 青山通り.\nTurn left onto 青山中央八号線, then right onto 青山駅前通り.").code
        == "en"
    )
