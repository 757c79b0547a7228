import numpy as np
import pytest
import tiny_model
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from stancegraph import InputError
from stancegraph.text import encoder, fine_tuning, linear, prediction

DEVICES = ["cpu", *["cuda"] * torch.cuda.is_available()]
FILLERS = ["rain", "bus", "town", "market", "river", "today", "again", "late"]
RANDOM = np.random.default_rng(0)
LABELS = RANDOM.integers(3, size=600)
TEXTS = [
    " ".join(
        RANDOM.permutation(
            [["good", "bad", "dull"][label], *RANDOM.choice(FILLERS, RANDOM.integers(12))]
        )
    )
    for label in LABELS
]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return tiny_model.save(tmp_path_factory.mktemp("base"), TEXTS)


@pytest.mark.parametrize("device", list(map(torch.device, DEVICES)))
def test_it_learns_and_predicts_as_the_stock_pipeline_does(base, device, tmp_path):
    model = encoder.load(base, ["a", "b", "c"])
    fine_tuning.train(model, TEXTS[:500], LABELS[:500], device, seed=0)
    model.save(str(tmp_path))
    assert not [
        path for path in tmp_path.iterdir() if path.suffix not in (".json", ".txt", ".safetensors")
    ]
    texts = [*TEXTS[500:], "", "good " * 5000]
    logits = prediction.logits(encoder.load(str(tmp_path)), texts, device)
    assert (logits.argmax(axis=1)[:100] == LABELS[500:]).mean() > 0.95
    stock = transformers.pipeline("text-classification", str(tmp_path), device="cpu", top_k=None)
    rows = stock(texts, truncation=True, max_length=encoder.LONGEST)
    expected = [
        [score["score"] for score in sorted(row, key=lambda score: score["label"])] for row in rows
    ]
    assert np.allclose(torch.tensor(logits).softmax(dim=1), expected, atol=0.03)


def test_training_repeats(base):
    found = []
    for _ in range(2):
        model = encoder.load(base, ["a", "b", "c"], seed=3)
        fine_tuning.train(model, TEXTS[:64], LABELS[:64], torch.device("cpu"), seed=3, epochs=1)
        found.append(prediction.logits(model, TEXTS[:9], torch.device("cpu")))
    assert np.array_equal(*found)


def test_what_is_no_classifier_is_refused(base, tmp_path):
    with pytest.raises(InputError, match="has not been trained to label"):
        encoder.load(base)
    with pytest.raises(InputError, match="Cannot load the model"):
        encoder.load(str(tmp_path))


@given(st.lists(st.integers(1, 128), min_size=1, max_size=300), st.integers(1, 2000))
def test_batches_hold_each_text_once_and_fit(lengths, tokens):
    lengths = np.array(lengths)
    batches = list(encoder.by_length(lengths, tokens))
    assert sorted(np.concatenate(batches)) == list(range(len(lengths)))
    assert all(len(batch) == 1 or len(batch) * lengths[batch].max() <= tokens for batch in batches)


@pytest.mark.parametrize("present", [[0, 1, 2], [0, 2]])
def test_the_linear_models_learn(present):
    texts, labels = np.array(TEXTS)[np.isin(LABELS, present)], LABELS[np.isin(LABELS, present)]
    models = linear.baselines(texts[50:].tolist(), labels[50:], 3, None, balanced=True)
    models["distilled"] = linear.distilled(texts[50:].tolist(), 4 * np.eye(3)[labels[50:]])
    assert len(models) == 3
    for model in models.values():
        assert (model(texts[:50].tolist()).argmax(axis=1) == labels[:50]).all()
