"""Which pretrained model to use, by the job, the language and the device."""

ENCODERS = {
    ("english", "gpu"): "FacebookAI/roberta-base",
    ("english", "cpu"): "sentence-transformers/all-MiniLM-L6-v2",
    ("other", "gpu"): "FacebookAI/xlm-roberta-base",
    ("other", "cpu"): "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
TRAINED = {
    ("sentiment", "english"): "cardiffnlp/twitter-roberta-base-sentiment-latest",
    ("sentiment", "other"): "cardiffnlp/twitter-xlm-roberta-base-sentiment",
    ("emotion", "english"): "j-hartmann/emotion-english-distilroberta-base",
    ("emotion", "other"): "MilaNLProc/xlm-emo-t",
}
SIZES = {"gpu": 54_000, "cpu": 18_000}
"""Texts to train on. The first is the paper's."""


def encoder(language: str | None, device: str) -> str:
    return ENCODERS[_family(language), _hardware(device)]


def trained(affect: str, language: str | None) -> str:
    return TRAINED[affect, _family(language)]


def size(device: str) -> int:
    return SIZES[_hardware(device)]


def _family(language: str | None) -> str:
    return "english" if language == "en" else "other"


def _hardware(device: str) -> str:
    return "cpu" if device == "cpu" else "gpu"
