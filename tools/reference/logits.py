"""Write what transformers computes for the embedded models, as test fixtures.

Usage: python tools/reference/logits.py > internal/embedded/testdata/outputs.jsonl
"""

import json

import torch
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

MODELS = {
    "embed": ("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"),
    "rerank": ("cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a"),
    "entail": ("cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24"),
}


def rules(count: int) -> str:
    """Return a text of sentences that all differ, so that positions matter."""
    things = ["ladders", "bicycles", "cameras", "tents", "drills", "kayaks", "telescopes"]
    return " ".join(
        f"Members of tier {n + 1} may borrow {things[n % len(things)]} for {3 * n + 2} days." for n in range(count)
    )


PAIRS = [
    ("Refunds are paid within 14 days.", "You get your money back in two weeks."),
    ("Dogs are not allowed in the building.", "Dogs are allowed in the building."),
    ("The café in İstanbul serves crème brûlée.", "Zoe\u0308 ate at a naïve façade in São Paulo."),
    ("東京の図書館は九時に開きます。", "图书馆九点开门。 도서관은 아홉 시에 엽니다."),
    ("We shipped it 🚀 and the team 👩\u200d💻 cheered 🎉", "It was shipped 👍🏽"),
    ("  Fees\u00a0are\u2009due\tin\r\nMarch\u3000only.\u200b ", "Fees   are due\u2028in \uff2darch."),
    ("", ""),
    (rules(10), "Members of tier 4 may borrow tents."),
    (rules(19), "Nobody may borrow kayaks."),
    (rules(44), "Members of tier 1 may borrow ladders for 2 days."),
]


def main() -> None:
    """Print one line for each model and pair."""
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    for job, (repo, revision) in MODELS.items():
        tokenizer = AutoTokenizer.from_pretrained(repo, revision=revision).backend_tokenizer
        loader = AutoModel if job == "embed" else AutoModelForSequenceClassification
        model = loader.from_pretrained(repo, revision=revision).eval()
        tokenizer.no_padding()
        tokenizer.no_truncation()
        for pair in PAIRS:
            texts = [" ".join(pair)] if job == "embed" else list(pair)
            tokens = tokenizer.encode(texts[0], None if job == "embed" else texts[1])
            result = model(input_ids=torch.tensor([tokens.ids]), token_type_ids=torch.tensor([tokens.type_ids]))
            output = result.last_hidden_state[0].mean(0) if job == "embed" else result.logits[0]
            row = {
                "job": job,
                "texts": texts,
                "ids": tokens.ids,
                "types": tokens.type_ids,
                "output": [round(value, 5) for value in output.tolist()],
            }
            print(json.dumps(row, separators=(",", ":")))


if __name__ == "__main__":
    main()
