"""`export --format trl`, loaded by `datasets` and rendered by `transformers` with the templates that TRL ships."""

import json
import subprocess
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pytest

datasets = pytest.importorskip("datasets")
render_jinja_template = pytest.importorskip("transformers.utils.chat_template_utils").render_jinja_template
# Importing TRL would need PyTorch.
TRL = find_spec("trl")
if TRL is None or TRL.origin is None:
    pytest.skip("needs `pip install --no-deps trl`", allow_module_level=True)

TEMPLATES = sorted((Path(TRL.origin).parent / "chat_templates").glob("*.jinja"))
BIN = Path(__file__).parents[3] / "dist/src/cli/bin.js"
Row = dict[str, Any]

ARGUMENTS = {"first_name": "Zoë", "zip": "02134", "day": "2024-05-20", "price": 577.26, "ids": [], "note": None}
CALL = {"id": "call_Zx81-long", "function": {"name": "find_user_id_by_name_zip", "arguments": json.dumps(ARGUMENTS)}}
LOG = [
    {"role": "user", "content": "I am Zoë."},
    {"role": "assistant", "content": "Let me look.", "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": CALL["id"], "content": "zoe_1"},
    {"role": "assistant", "content": "Found you."},
]

# By the name of the template, without `_training`.
NO_TOOL_TURNS = {"cohere", "cohere2", "gemma", "gemma3", "mistral", "mistral_v2", "mistral_v3"}
CONTENT_AS_PARTS = {"idefics2", "idefics3", "llava_next", "smolvlm"}
ARGUMENTS_AS_TEXT = {"deepseekv3", "deepseekv3_v2", "deepseekv3_v4", "deepseekv3_v5", "deepseekv3_v6"}


def tausim(*args: object) -> str:
    return subprocess.run(["node", BIN, *map(str, args)], check=True, capture_output=True, encoding="utf-8").stdout


@pytest.fixture(scope="module")
def runs(tmp_path_factory: pytest.TempPathFactory) -> list[Path]:
    """A conversation with no call, one in each domain, and a logged one that is written as a model would."""
    folder = tmp_path_factory.mktemp("runs")
    tausim("run", "--domain", "retail", "--agent", "idle", "--num-tasks", 1, "--save-to", folder / "0.sqlite")
    for domain in ["airline", "retail", "telecom"]:
        tausim("run", "--domain", domain, "--num-tasks", 1, "--save-to", folder / f"{domain}.sqlite")
    (folder / "log.jsonl").write_text(json.dumps({"messages": LOG}))
    tausim("import", folder / "log.jsonl", "--domain", "retail", "--save-to", folder / "zoe.sqlite")
    return sorted(folder.glob("*.sqlite"))


def exported(runs: list[Path], form: str) -> str:
    return "".join(tausim("export", run, "--format", form, "--out", "-") for run in runs)


def rows_in(lines: str) -> list[Row]:
    return [json.loads(line) for line in lines.splitlines()]


def rendered(template: str, rows: list[Row]) -> str | None:
    """The last row's text, or None if the template refuses any row."""
    tokens = {"bos_token": "<s>", "eos_token": "</s>"}
    try:
        texts = [render_jinja_template([row["messages"]], row["tools"], None, template, **tokens)[0][0] for row in rows]
    except Exception:
        return None
    return str(texts[-1])


def test_datasets_gives_back_every_row_as_it_was_written(
    runs: list[Path], tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    # Otherwise it reports the use of its JSON loader over the network.
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    lines = exported(runs, "trl")
    (tmp_path / "train.jsonl").write_text(lines, encoding="utf-8")
    files = str(tmp_path / "train.jsonl")
    loaded = datasets.load_dataset("json", data_files=files, split="train", cache_dir=str(tmp_path))
    assert len(loaded) == 5
    assert json.dumps(list(loaded)) == json.dumps(rows_in(lines))
    assert loaded[-1]["messages"][2]["tool_calls"][0]["function"]["arguments"] == ARGUMENTS


def test_only_templates_that_want_another_shape_refuse_it(runs: list[Path]) -> None:
    forms = {form: rows_in(exported(runs, form)) for form in ["chat", "trl"]}
    texts = {path.stem: {form: rendered(path.read_text("utf-8"), forms[form]) for form in forms} for path in TEMPLATES}
    refusing = {name for name, text in texts.items() if text["trl"] is None}
    assert {name.removesuffix("_training") for name in refusing} == NO_TOOL_TURNS | CONTENT_AS_PARTS | ARGUMENTS_AS_TEXT
    assert {name for name in refusing if texts[name]["chat"]} == ARGUMENTS_AS_TEXT - {"deepseekv3_v2"}

    # A template may also render without a word of complaint, and drop the call or quote its arguments twice.
    def is_whole(text: str | None) -> bool:
        return text is not None and "577.26" in text and "zoe_1" in text and '\\"first_name' not in text

    counts = {
        form: (
            sum(text[form] is not None for text in texts.values()),
            sum(is_whole(text[form]) for text in texts.values()),
        )
        for form in forms
    }
    assert (len(TEMPLATES), counts) == (220, {"chat": (70, 34), "trl": (194, 149)})
