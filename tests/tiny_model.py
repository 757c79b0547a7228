"""An untrained BERT that is small enough to learn the generated town's talk in a second."""

import re

import torch
from transformers import BertConfig, BertModel, BertTokenizer


def save(folder, texts):
    words = sorted({word for text in texts for word in re.findall(r"[a-z]+", text.lower())})
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    torch.manual_seed(0)
    sizes = {
        "hidden_size": 32,
        "intermediate_size": 64,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
    }
    BertModel(
        BertConfig(vocab_size=len(vocabulary), initializer_range=0.1, **sizes)
    ).save_pretrained(folder)
    BertTokenizer({word: number for number, word in enumerate(vocabulary)}).save_pretrained(folder)
    return str(folder)
