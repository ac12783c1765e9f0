"""`attrx transfer` with the shipped models."""

import json
import os
import pty
import re
import shutil
import signal
import subprocess
import sys

import pytest
from conftest import ROOT

GOOD = "The pizza at Luigi's was great, and the staff were friendly."
SHIPPED = ROOT / "plugins/attrx_tense/model"


def test_only_the_edited_words_change(attrx):
    result = json.loads(attrx("transfer", "--to", "negative", "--json", given=GOOD))
    assert re.fullmatch(r"The pizza at Luigi's was \w+, and the staff were (not friendly|rude)\.", result["output"])
    assert result["edits"][0]["old"] == "great"
    assert all(GOOD[edit["start"] : edit["end"]] == edit["old"] for edit in result["edits"])
    assert result["before"]["negative"] < 0.1 and result["after"]["negative"] > 0.9
    assert (result["line"], result["status"], result["succeeded"]) == (1, "changed", True)


def test_every_other_byte_survives(attrx):
    lines = [
        "\ufeff# Status\r\n",
        "\r\n",
        "\t- “Zoë”  {0} 🌮 at https://example.org/she-walks.\r\n",
        "```python\n",
        "She walks home.\n",
        "```\n",
        "今日は晴れです。\r",
        "\x1b[32mShe {0}.\x1b[0m\n",
        "The `run` command {1}.",
    ]
    text = "".join(lines)
    assert attrx("transfer", "--to", "past", given=text.format("eats", "fails")) == text.format("ate", "failed")


def test_several_attributes_at_once(attrx):
    result = json.loads(
        attrx("transfer", "--to", "positive", "--to", "tense:past", "--json", given="The soup is awful.")
    )
    assert result["output"].startswith("The soup was ") and "awful" not in result["output"]
    assert [(edit["start"], edit["old"]) for edit in result["edits"]] == [(9, "is"), (12, "awful")]


def test_keep_and_min_confidence(attrx):
    assert "were friendly" in attrx("transfer", "--to", "negative", "--keep", "were Friendly", given=GOOD)
    result = json.loads(attrx("transfer", "--to", "long", "--min-confidence", 1, "--json", given="The dog barked."))
    assert (result["output"], result["status"], result["succeeded"]) == ("The dog barked.", "failed", False)


def test_n_best_rows_are_distinct_and_numbered(attrx):
    rows = [
        row.split("\t")
        for row in attrx("transfer", "--to", "negative", "--n-best", 3, given=f"42\n{GOOD}\n").splitlines()
    ]
    assert [number for number, _ in rows] == ["1", "2", "2", "2"]
    assert len({text for _, text in rows} - {GOOD}) == 4


def on_terminal(attrx, *arguments, typed):
    ours, theirs = pty.openpty()
    process = attrx.start(*arguments, stdin=theirs, stdout=theirs, stderr=theirs)
    os.write(ours, typed.encode() + b"\n\x04")
    assert process.wait(30) == 0
    os.set_blocking(ours, False)
    shown = b""
    with pytest.raises(BlockingIOError):
        while True:
            shown += os.read(ours, 1 << 16)
    return shown.decode()


def test_diff_and_messages_on_a_terminal(attrx):
    assert attrx("transfer", "--to", "past", "--diff", given="We wait.\x1b\n") == "We [-wait-]{+waited+}.\\x1b\n"
    shown = on_terminal(attrx, "transfer", "--to", "past", "--diff", typed="We wait.\nIt rained.")
    assert "waiting for text" in shown and "\x1b[32mwaited" in shown and "1 changed, 1 already right" in shown
    attrx.env["NO_COLOR"] = "1"
    assert "\x1b" not in on_terminal(attrx, "transfer", "--to", "past", "--diff", typed="We wait.")


def test_a_slow_producer_is_answered_at_once_and_ctrl_c_is_quiet(attrx):
    process = attrx.start("transfer", "--to", "past", bufsize=0)
    for given, expected in ((b"We wait.\n", b"We waited.\n"), (b"They leave.\n", b"They left.\n")):
        process.stdin.write(given)
        assert process.stdout.readline() == expected
    process.send_signal(signal.SIGINT)
    assert process.wait(10) == 130
    assert not process.stderr.read().strip()


def test_a_closed_pipe_is_quiet(attrx, tmp_path):
    (tmp_path / "in").write_text("We wait for the bus.\n" * 50_000)
    process = attrx.start("transfer", "--to", "past", tmp_path / "in")
    process.stdout.readline()
    process.stdout.close()
    assert (process.wait(30), process.stderr.read()) == (141, b"")


def test_worker_processes_give_the_same_output_and_die_with_their_parent(attrx, tmp_path):
    (tmp_path / "in").write_text("".join(f"We wait {n} days for the bus that goes north.\n" for n in range(12_000)))
    alone, shared = (attrx("transfer", "--to", "past", "--json", "--threads", n, tmp_path / "in") for n in (1, 2))
    assert alone == shared and alone.count("We waited") == 12_000
    for number in (signal.SIGINT, signal.SIGKILL):
        process = attrx.start("transfer", "--to", "past", "--threads", 2, tmp_path / "in", start_new_session=True)
        process.stdout.readline()
        (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
        assert not process.communicate(timeout=30)[1].strip()  # a live worker would hold the pipes open


def test_output_may_be_the_input_and_is_untouched_by_a_failure(attrx, tmp_path):
    file = tmp_path / "notes.txt"
    file.write_text("We wait.\n")
    file.chmod(0o640)
    attrx("transfer", "--to", "past", file, "-o", file)
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("We waited.\n", 0o640)
    file.write_bytes(b"We wait.\ncaf\xe9\n")
    assert "line 2" in attrx.error("transfer", "--to", "past", file, "-o", file)
    assert file.read_bytes() == b"We wait.\ncaf\xe9\n" and list(tmp_path.iterdir()) == [file]


def test_files_stay_apart(attrx, tmp_path):
    (tmp_path / "a").write_text("We wait.")
    (tmp_path / "b").write_text("\ufeffThey leave.")
    assert attrx("transfer", "--to", "past", tmp_path / "a", tmp_path / "b") == "We waited.\nThey left."


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings_come_back_as_they_went(attrx, encoding):
    done = attrx.run("transfer", "--to", "past", "--encoding", encoding, given="The café opens.\r\n".encode(encoding))
    assert done.stdout == "The café opened.\r\n".encode(encoding)


@pytest.mark.parametrize(
    "template",
    [
        'id,text\r\n007,We {}.\r\n"2","At ""noon"", we {}.\nWe {}."\r\n3,\r\n\r\n4,=We wait',
        "\ufeffsep=;\nExport\n\nText ;n\nWe {}.;1,5\n",
        'n\ttext\n1\tWe {} for 5" nails.\n',
        "text\nAt noon, we {}.\n",
        '{{"n": 1.50, "o": {{"text": "We wait."}}, "text" :"We {}, Zo\\u00eb." }}\n\n{{"text": null}}\n',
    ],
)
def test_one_field_changes_and_nothing_else(attrx, template):
    given, expected = (template.format(*[verb] * 3) for verb in ("wait", "waited"))
    assert attrx("transfer", "--to", "past", "--field", "text", given=given) == expected


@pytest.mark.parametrize(
    ("arguments", "given", "cause"),
    [
        (["--to", "negatve"], "", "did you mean negative?"),
        (["--to", "past", "--to", "future"], "", "both values of tense"),
        (["--to", "past", "missing.txt"], "", "missing.txt: No such file"),
        (["--to", "past"], b"ok\n\xff\n", "line 2: not utf-8 text; name its encoding"),
        (["--to", "past"], b"ELF\0\0\0", "binary file"),
        (["--to", "past"], b"word " * 3_300_000, "longer than 16,000,000"),
        (["--to", "past", "--encoding", "klingon"], "", "unknown encoding"),
        (["--to", "past", "--field", "body"], "id,text\n1,x\n", "no column 'body'"),
        (["--to", "past", "--field", "body"], '{"text": "x"}\n', "line 1: no field 'body'"),
        (["--to", "past", "--field", "text"], 'id,text\n1,"open\n2,x\n', "line 2: a quote opens"),
        (["--to", "past", "--field", "text"], "id,text\n1,a, b\n", "line 2: more cells"),
        (["--to", "past", "--field", "text"], '[\n {"text": "x"}\n]', "no array"),
        (["--to", "past", "--model", "nowhere"], "", "not a model folder"),
        (["--to", "negative", "--model", SHIPPED], "", "would not be used"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line(attrx, arguments, given, cause):
    assert cause in attrx.error("transfer", *arguments, given=given)


def test_cuda_without_a_gpu(attrx):
    attrx.env["CUDA_VISIBLE_DEVICES"] = ""
    assert "no GPU" in attrx.error("transfer", "--to", "past", "--device", "cuda")


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("weights.safetensors", lambda data: data[:1000], "damaged"),
        ("classify.onnx", lambda data: bytes(len(data)), "damaged"),
        ("vocabulary.json", lambda data: bytes(len(data)), "damaged"),
        ("settings.json", lambda data: data[:20], "damaged"),
        ("settings.json", lambda data: re.sub(rb'"format": \d+', b'"format": 99', data), "upgrade attrx"),
    ],
)
def test_the_users_own_model_comes_first_and_must_be_whole(attrx, name, damage, cause):
    own = shutil.copytree(SHIPPED, attrx.home / "models/tense")
    (own / name).write_bytes(damage((own / name).read_bytes()))
    assert cause in attrx.error("transfer", "--to", "past", given="We wait.")
    assert attrx("transfer", "--to", "past", "--model", SHIPPED, given="We wait.") == "We waited."


def test_transfer_imports_no_torch_and_opens_no_connection(attrx):
    script = """
import sys
from attrx.cli.app import main
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and print("network"))
try:
    main()
finally:
    print(sorted({"torch", "stanza", "lemminflect", "sklearn"} & set(sys.modules)))
"""
    command = [sys.executable, "-c", script, "transfer", "--to", "past", "--to", "negative", "--to", "short"]
    assert (
        subprocess.run(command, input=b"We hate it.\n", capture_output=True, env=attrx.env).stdout
        == b"We hated it.\n[]\n"
    )


def test_version_and_completion(attrx):
    assert attrx("--version").startswith("attrx 0.")
    attrx.env |= {"_ATTRX_COMPLETE": "complete_bash", "COMP_WORDS": "attrx transfer --to p", "COMP_CWORD": "3"}
    assert attrx().split() == ["past", "positive", "present"]
