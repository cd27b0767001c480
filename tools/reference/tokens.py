"""Write the token ids that `transformers` gives, for the Go tokenizer's tests.

pip install transformers
python tools/reference/tokens.py
"""

import json
from importlib.metadata import version
from pathlib import Path

from tokenizers import Tokenizer
from transformers import AutoTokenizer

OUTPUT = Path(__file__).parents[2] / "internal/nn/tokenizer/testdata/tokens.jsonl"

MODELS = {
    "cross-encoder/nli-deberta-v3-xsmall": "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    "cross-encoder/ms-marco-MiniLM-L6-v2": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}

TEXTS = {
    "empty": "",
    "only spaces": " \t\n\u00a0",
    "plain": "Refunds aren't issued after 30 days (see §4.2), unless you ask.",
    "numbers": "$1,250.75, 3.5%, -40°C, 2031-02-28T09:05, €9 or ¥100 000",
    "markup": "**Bold** `a<b` [1][2] https://example.com/a?b=c&d#e ##ing <0x41>",
    "typography": "“Well…” she said — ‘no’ «oui» ¿qué? non\u2011stop ™ ½ x²",
    "accents": "Café Zoë, Ångström, ÉCOLE, Straße, Łódź, Nguyễn, smørrebrød",
    "combining marks": "cafe\u0301 Nguye\u0302\u0303n a\u0323\u0308 \u0301x ª\u0301",
    "stacked marks": "z" + "\u0301\u0316" * 40 + "oo",
    "dotted i": "İstanbul ISPARTA ırmak I\u0307zmir",
    "greek and cyrillic": "ΟΔΟΣ οδός Σίσυφος. Ёжик й Україна",
    "chinese": "退款需要三十天。价格是100元，𠮷野家豈",
    "japanese": "返金はできません。ガイド ｶﾞｲﾄﾞ か\u3099 ㈱ ＡＢＣ１２",
    "korean": "환불은 안 됩니다 \u1112\u1161\u11ab ㄱㅏ",
    "other scripts": "مَرْحَبًا ﷺ שָׁלוֹם क्षत्रिय क़ น้ำดื่ม",
    "emoji": "ok👍🏽 👩\u200d👩\u200d👧 ❤\ufe0f 🇳🇴 1\ufe0f\u20e3 ™\ufe0f 🫠🫠",
    "odd spaces": " a\u00a0b\u2003c\u202fd\u3000e\u2028f\u1680g\u0085h   i\r\nj\t",
    "invisible": "\ufeffso\u00adft zero\u200bwidth \u202eback\u202c jo\u2060in",
    "invisible at the ends": "\u0085\u200b end \u200b",
    "control": "a\x00b\x01c\x0bd\x0ce\x1b[0mf\x1fg\x7fh\x9fi \x07",
    "unassigned": "a\ufffdb \ue000c \u0378d \U0010ffffe",
    "ligatures": "ﬁnal oﬃce ﬂoor œuvre Æther ĳs ǅ 𝐛𝐨𝐥𝐝",
    "space mark": "▁a▁▁b ▁",
    "longest word": "ab" * 50 + " " + "é" * 100,
    "too long a word": "x " + "ab" * 50 + "c y",
    "very long word": "Donaudampfschifffahrt" * 30,
    "repeats": "." * 70 + " " + "a" * 37 + " " + "-" * 41 + " " + "0" * 23,
    "special tokens": "[CLS] yes [SEP] no[SEP][PAD] [MASK] [UNK] ［SEP］",
}

PAIRS = {
    "pair": ("The fee is €5.", "It costs nothing."),
    "pair with a separator": ("one [SEP] two", "three"),
}


def load(repo: str, revision: str) -> Tokenizer:
    """Return AutoTokenizer's pipeline, with special tokens in text spelt out."""
    auto = AutoTokenizer.from_pretrained(repo, revision=revision)
    spec = json.loads(auto.backend_tokenizer.to_str())
    spec["truncation"] = spec["padding"] = None
    if spec["model"]["type"] == "Unigram":
        # split_special_tokens is not enough here: "[SEP]" is also a piece of
        # the vocabulary. No word holds a space, so this puts it out of reach,
        # as it is in SentencePiece.
        for entry in spec["model"]["vocab"]:
            if entry[0] in auto.all_special_tokens:
                entry[0] += " "
    tokenizer = Tokenizer.from_str(json.dumps(spec))
    tokenizer.encode_special_tokens = True  # what split_special_tokens sets
    return tokenizer


def rows(repo: str, revision: str) -> list[dict[str, object]]:
    """Return a row for each text and each pair."""
    tokenizer = load(repo, revision)
    inputs = {name: (text,) for name, text in TEXTS.items()} | PAIRS
    result: list[dict[str, object]] = []
    for name, texts in inputs.items():
        encoding = tokenizer.encode(*texts)
        row = {"repo": repo, "revision": revision, "name": name, "texts": texts}
        result.append({**row, "ids": encoding.ids, "types": encoding.type_ids})
    return result


def main() -> None:
    """Write the fixtures of every model."""
    with OUTPUT.open("w", encoding="ascii", newline="\n") as out:
        for repo, revision in MODELS.items():
            for row in rows(repo, revision):
                out.write(json.dumps(row, separators=(",", ":")) + "\n")
    print(f"Wrote {OUTPUT.name} with transformers {version('transformers')}")


if __name__ == "__main__":
    main()
