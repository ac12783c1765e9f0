"""Train the compact English tagger in attrx/tagging/english with stanza's own trainer.

python scripts/train_tagger.py FOLDER_WITH_UD_ENGLISH_EWT
"""

import os
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import lemminflect
import torch
from stanza.models import tagger
from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab
from stanza.models.common.vocab import VOCAB_PREFIX

from attrx.training.vectors import source_tokenizer, word_vectors

TARGET = Path(__file__).resolve().parent.parent / "attrx" / "tagging" / "english"
FORMS = ("NN", "NNS", "JJ", "JJR", "JJS", "RB", "VB", "VBD", "VBG", "VBN", "VBZ")
OPTIONS = (
    "--lang en --shorthand en_ewt --train_file train.conllu --eval_file dev.conllu --save_dir . --save_name tagger.pt "
    "--wordvec_pretrain_file vectors.pt --share_hid --hidden_dim 96 --deep_biaff_hidden_dim 128 --word_emb_dim 32 "
    "--word_cutoff 4 --char_emb_dim 24 --char_hidden_dim 48 --transformed_dim 64 --dropout 0.25 --word_dropout 0.1 "
    "--batch_size 64 --max_steps 5000 --eval_interval 250 --fix_eval_interval --max_steps_before_stop 700 "
    "--second_lr 0.0005 --log_step 250"
)


def possible_tags() -> dict[str, set[str]]:
    """Every inflection of the common words, with the tags that the inflection tables allow it."""
    tags: dict[str, set[str]] = {
        word: set() for word in source_tokenizer().get_vocab() if word.isascii() and word.isalpha()
    }
    for lemma in sorted(tags):
        forms = lemminflect.getAllInflections(lemma)
        if "VBD" in forms:
            forms.setdefault("VBN", forms["VBD"])
        for tag, words in forms.items():
            for word in words:
                tags.setdefault(word, set()).add(tag)
    return tags


def vectors() -> Pretrain:
    tags = possible_tags()
    words = sorted(tags)
    flags = torch.tensor([[2.0 * (form in tags[word]) for form in FORMS] for word in words])
    table = torch.cat([0.5 * word_vectors(words)[:, :37], flags], 1)
    table = torch.cat([torch.zeros(len(VOCAB_PREFIX), table.shape[1]), table])
    return Pretrain(vocab=PretrainedWordVocab(words, lower=True), emb=table)


def without_features(conllu: Path) -> str:
    """attrx reads only the tags, and the feature heads would take most of the time."""
    rows = (line.split("\t") for line in conllu.read_text(encoding="utf-8").split("\n"))
    return "\n".join("\t".join([*row[:5], "_", *row[6:]] if len(row) == 10 else row) for row in rows)


def main(treebank: Path) -> None:
    TARGET.mkdir(exist_ok=True)
    pretrain = vectors()
    with tempfile.TemporaryDirectory() as work, chdir(work):
        for split in ("train", "dev"):
            Path(f"{split}.conllu").write_text(
                without_features(treebank / f"en_ewt-ud-{split}.conllu"), encoding="utf-8"
            )
        pretrain.save("vectors.pt")
        tagger.main(OPTIONS.split())
        (TARGET / "tagger.pt").write_bytes(Path("tagger.pt").read_bytes())
    Pretrain(vocab=pretrain.vocab, emb=pretrain.emb.half()).save(os.fspath(TARGET / "vectors.pt"))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
