"""The encoder, from its switch to suggestions. Most of it needs the extra, and a small download."""

import json
import pickle
import shutil
import sys
import time
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from annotator.domain.document import ImportedLabel
from annotator.domain.errors import UserError
from annotator.domain.extras import has_extra
from annotator.learning import encoder as encoders
from annotator.learning.encoder import file_name, load_network, open_encoder
from annotator.learning.evaluation import evaluate
from annotator.learning.guessing import best_guesses
from annotator.learning.options import Options
from annotator.learning.training import train
from annotator.services.core.config import read_config
from annotator.services.importing.label_mapping import ImportOptions
from annotator.services.learner.encoder_state import (
    encoder_so_far,
    encodings_folder,
    is_encoding_due,
    switch_encoder,
)
from annotator.services.learner.encoding import encode_papers
from annotator.services.learner.stored_models import load_model
from annotator.services.learner.training import train_scheme
from annotator.services.learner.training_runs import learning_stamp
from annotator.services.papers.mending import mend
from annotator.services.study.assignments import assign
from annotator.worker.supervisor import ENCODER, supervised
from tests.support.learning.papers import COLOURS, corpus, own_scheme, with_gold
from tests.support.studies import (
    bring_in,
    bring_in_text,
    give_labels,
    labelled,
    page_words,
    run,
    small_paper,
    submit,
)

SMALL = "sentence-transformers/all-MiniLM-L6-v2"
KINDS = {
    "AIM": "Paris Berlin Madrid Rome Vienna Lisbon London Dublin Oslo Prague Warsaw Athens Tokyo "
    "Cairo Moscow Boston Chicago Sydney Toronto Munich",
    "OWN": "dogs cats horses cows sheep goats pigs lions tigers bears wolves foxes rabbits mice "
    "rats deer monkeys elephants whales ducks",
}

needs_extra = pytest.mark.skipif(not has_extra("encoder"), reason="the extra [encoder] is missing")


def of_kinds(number):
    """Only what its words mean tells the labels: no other paper has one of those words."""
    words = [(label, x) for label, all in KINDS.items() for x in all.split()[number::5]]
    Random(number).shuffle(words)
    paper = small_paper(f"kinds{number}", [[f"Then {word} came up." for _, word in words]])
    return with_gold(paper, [label for label, _ in words])


def with_kinds(project):
    for each in map(of_kinds, range(4)):
        labels = [ImportedLabel(gold.unit, gold.label) for gold in each.decisions]
        bring_in(project, each.paper, labels, ImportOptions("zones", gold=True))


def right_on_a_new_paper(model):
    new = of_kinds(4)
    guesses = best_guesses([model], new.paper)
    return sum(guesses[gold.unit].label == gold.label for gold in new.decisions)


def files(project):
    return {file.name for file in encodings_folder(project).glob("*/*")}


def card(client):
    return page_words(client.get("/model"), "//*[@id='encoder']")


def stamp(project):
    with project.database.read() as session:
        return learning_stamp(project, session, "zones")


def take_the_extra_away(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    load_network.cache_clear()


@pytest.fixture
def folder(project):
    """The small encoder, as a folder in the project."""
    import transformers

    for kind in (transformers.AutoTokenizer, transformers.AutoModel):
        kind.from_pretrained(SMALL).save_pretrained(project.folder / "ours")
    return project.folder / "ours"


def test_without_the_switch_nothing_is_done(project, paper):
    assert not is_encoding_due(project)
    run(project, "train", "--scheme", "zones")
    assert not encodings_folder(project).exists()


def test_without_the_extra_the_page_says_how_to_get_it(project, paper, client, monkeypatch):
    take_the_extra_away(monkeypatch)
    assert ".[encoder]" in card(client)
    assert "Switch" not in card(client)
    switch_encoder(project, SMALL)
    result = run(project, "train", "--scheme", "zones")
    assert "not installed" in result.stderr
    assert "the model is cues" in result.stdout
    assert "not installed" in card(client)
    assert not is_encoding_due(project)


@pytest.mark.parametrize("text", ["# Ours\n", "# Ours\n[learner]\nmax_labels = 500\n[server]\n"])
def test_the_switch_changes_one_setting_and_keeps_the_rest(project, text):
    (project.folder / "config.toml").write_text(text, "utf-8")
    before = read_config(project.folder)
    switch_encoder(project, r" D:\encoders\ours ")
    assert read_config(project.folder).learner.encoder == r"D:\encoders\ours"
    switch_encoder(project, "")
    assert read_config(project.folder) == before
    assert "# Ours" in (project.folder / "config.toml").read_text("utf-8")


def test_the_switch_leaves_a_broken_file_alone(project):
    (project.folder / "config.toml").write_text("[[[", "utf-8")
    with pytest.raises(UserError, match=r"config\.toml"):
        switch_encoder(project, SMALL)
    assert (project.folder / "config.toml").read_text("utf-8") == "[[["


@needs_extra
def test_switched_on_it_earns_weight_and_labels_outside_papers(project, client, monkeypatch):
    with_kinds(project)
    train_scheme(project, "zones")
    assert right_on_a_new_paper(load_model(project, "zones")) < 7
    plain = stamp(project)
    submit(client, client.get("/model"), "Switch the encoder on", name=SMALL)
    assert "being downloaded" in card(client)
    run(project, "train", "--scheme", "zones")
    assert "It has read all 4 papers" in card(client)
    assert "The encoder" in page_words(client.get("/model"), "//*[@id='sources']")
    pickled = pickle.dumps(load_model(project, "zones"))
    assert not any(each in pickled for each in (b"torch", b"came up", bytes(project.folder)))
    assert right_on_a_new_paper(pickle.loads(pickled)) == 8
    assert len(files(project)) == 4
    scored = json.loads(run(project, "evaluate", "--scheme", "zones", "--json").stdout)
    assert scored["models"]["default"]["accuracy"] > 0.9

    with monkeypatch.context() as patch:
        take_the_extra_away(patch)
        assert load_model(project, "zones").options.encoder is None
    submit(client, client.get("/model"), "Switch it off")
    assert stamp(project) == plain
    assert load_model(project, "zones").options.encoder is None


@needs_extra
def test_where_it_does_not_help_it_gets_no_weight_and_is_not_loaded_to_predict():
    model = train(COLOURS, corpus(6, telling=0, run=1), Options(encoder=open_encoder(SMALL)))
    assert model.blend.shares == {"": 0}
    assert model.portable().options.encoder is None


@needs_extra
def test_citations_are_learnt_from_their_sentences(tmp_path):
    papers = []
    for each in map(of_kinds, range(5)):
        texts = [f"Varga (2016) says: {unit.text}" for unit in each.paper.sentences]
        labels = [gold.label for gold in each.decisions]
        papers.append(with_gold(small_paper(each.paper.id, [texts]), labels, "citation"))
    options = Options(encoder=open_encoder(SMALL, tmp_path))
    report = evaluate(own_scheme(tuple(KINDS), "citation"), papers, options=options)
    assert report["units"] == 40
    assert report["models"]["default"]["accuracy"] > 0.9


@needs_extra
def test_stored_vectors_are_near_the_encoders_own_also_past_the_end_of_a_piece(tmp_path):
    long = "A very long sentence, " * 100 + "as Varga (2016) has it."
    paper = small_paper("long", [["It says [SEP] here.", long, *["Okafor (2019) is short."] * 40]])
    sentences, citations = load_network(SMALL).encode(paper)
    encoder = open_encoder(SMALL, tmp_path)
    assert np.abs(encoder.vectors(paper, "sentence") - sentences).mean() < 0.01
    stored = replace(encoder, ready=frozenset({file_name(paper)})).vectors(paper, "citation")
    assert stored.shape == (len(paper.citations), 768)
    assert np.abs(stored[:, 384:] - citations).mean() < 0.01
    assert np.abs(stored[:, :384] - sentences[1 : 1 + len(stored), :384]).mean() < 0.01


@needs_extra
def test_open_papers_come_first_then_labelled_ones_and_each_only_once(project, ann, monkeypatch):
    first = bring_in_text(project, "wrens")
    with_kinds(project)
    last = bring_in_text(project, "larks")
    assign(project, [last], "ann", "zones", blind=False)
    give_labels(project, ann, last, ["AIM"])
    network, order = load_network(SMALL), []
    encode = network.encode
    monkeypatch.setattr(network, "encode", lambda paper: order.append(paper.id) or encode(paper))
    monkeypatch.setattr(encoders.load_network, "cache_clear", lambda: None)
    switch_encoder(project, SMALL)
    assert encode_papers(project) == ""
    late = bring_in_text(project, "tits")
    encode_papers(project)
    assert (order[0], order[-2:], len(order)) == (last, [first, late], 7)
    assert not is_encoding_due(project)


@needs_extra
def test_a_mended_paper_or_a_damaged_file_is_encoded_again(project, paper, lead):
    def vectors():
        with project.database.read() as session:
            encoder = encoder_so_far(project, session)
        return encoder.vectors(labelled(project, paper).paper, "sentence")

    switch_encoder(project, SMALL)
    encode_papers(project)
    before = vectors()
    mend(project, lead, paper, {"kind": "correct", "sentence": "s1", "text": "Owls hoot."})
    assert vectors() is None
    waiting = stamp(project)
    encode_papers(project)
    mended = vectors()
    assert not np.allclose(mended[0], before[0], atol=0.1)
    assert stamp(project) != waiting
    [file] = encodings_folder(project).glob("*/*")
    file.write_bytes(file.read_bytes()[:200])
    assert vectors() is None
    encode_papers(project)
    assert np.array_equal(vectors(), mended)
    shutil.rmtree(encodings_folder(project))  # as after restoring a backup
    encode_papers(project)
    assert np.array_equal(vectors(), mended)


@needs_extra
def test_other_weights_in_a_folder_never_meet_the_old_vectors(project, folder):
    import transformers

    with_kinds(project)
    switch_encoder(project, "ours")
    run(project, "train", "--scheme", "zones")
    model, [old] = load_model(project, "zones"), encodings_folder(project).glob("*/")
    changed = transformers.AutoModel.from_pretrained(SMALL)
    changed.embeddings.word_embeddings.weight.data *= 2
    load_network.cache_clear()
    changed.save_pretrained(folder)
    assert encode_papers(project) == ""
    assert (old.exists(), len(files(project))) == (False, 4)
    with pytest.raises(UserError, match="not the one that the model learnt with"):
        right_on_a_new_paper(model)
    assert load_model(project, "zones").options.encoder is None


@needs_extra
def test_an_encoder_with_code_of_its_own_is_refused_and_the_page_says_why(project, paper, client):
    folder, ran = project.folder / "custom", project.folder / "ran"
    folder.mkdir()
    (folder / "own.py").write_text(f"open({str(ran)!r}, 'w').close()", "utf-8")
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Own", "AutoModel": "own.Own"}}
    (folder / "config.json").write_text(json.dumps(config), "utf-8")
    switch_encoder(project, "custom")
    assert "the model is cues" in run(project, "train", "--scheme", "zones").stdout
    assert "custom code" in card(client)
    assert not ran.exists()
    assert not is_encoding_due(project)
    submit(client, client.get("/model"), "Try again")
    assert is_encoding_due(project)


@needs_extra
def test_a_running_server_starts_encoding_when_the_setting_is_edited(project, paper, client):
    load_network(SMALL)  # the download
    config = project.folder / "config.toml"
    with supervised(project, [ENCODER]):
        text = config.read_text("utf-8").replace('encoder = ""', f'encoder = "{SMALL}"')
        config.write_text(text, "utf-8")
        deadline = time.monotonic() + 300
        while is_encoding_due(project) and time.monotonic() < deadline:
            time.sleep(1)
    assert "It has read 1 paper" in card(client)
