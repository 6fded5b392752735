import pytest

from mimir.core.base.errors import Refused
from mimir.core.text.llm_models import ModelSettings, model_budget, resolve_budget, shares_of

DEFAULTS = ModelSettings()


@pytest.mark.parametrize(
    ("model", "window", "reserve", "tokens"),
    [
        ("gpt-4o-mini-2024-07-18", 128_000, 8_000, 120_000),
        ("gpt-4", 8_192, 2_048, 6_144),
        ("openai/GPT-4.1", 1_000_000, 8_000, 992_000),
        ("gpt-5.4", 1_050_000, 8_000, 922_000),
        ("gpt-6-luna", 1_050_000, 8_000, 829_800),
        ("gpt-5.2-chat-latest", 128_000, 8_000, 120_000),
        ("gpt-5.3-codex-spark", 128_000, 8_000, 100_000),
        ("gemini-2.5-flash-image", 32_768, 8_000, 19_814),
        ("deepseek-chat", 64_000, 8_000, 44_800),
        ("openrouter/anthropic/claude-opus-4.7", 1_000_000, 8_000, 595_200),
        ("gpt-5-mini", 400_000, 8_000, 272_000),
        ("us.anthropic.claude-sonnet-4-5-20250929-v1:0", 200_000, 8_000, 144_000),
        ("claude-opus-4-6", 1_000_000, 8_000, 744_000),
        ("gemini-2.5-pro", 1_048_576, 8_000, 832_461),
        ("Amazon Q", 200_000, 8_000, 144_000),
    ],
)
def test_a_model_is_found_however_its_provider_names_it(model, window, reserve, tokens):
    budget = model_budget(model, DEFAULTS)
    assert (budget.window, budget.reserve, budget.tokens) == (window, reserve, tokens)


def test_a_private_tokenizer_is_named_and_leaves_headroom():
    budget = model_budget("claude-haiku-4-5", DEFAULTS)
    assert (budget.tokenizer, budget.headroom) == ("o200k_base", 48_000)
    assert budget.assumptions == [
        "The tokenizer of claude-haiku-4-5 is not available, so tokens were counted with o200k_base "
        "and 25% was left as headroom."
    ]
    assert model_budget("gpt-4o", DEFAULTS).assumptions == []


def test_an_unknown_model_says_what_was_assumed():
    assert "a window of 32,000 tokens was assumed" in model_budget("homegrown", DEFAULTS).assumptions[0]


def test_users_add_and_change_rows(tmp_path):
    file = tmp_path / "mimir.toml"
    file.write_text(
        '[models.limits]\nmine = { window = 4000, tokenizer = "cl100k_base" }\ngpt-4o.reserve = 0'
    )
    settings = ModelSettings.load(file)
    assert model_budget("mine-v2", settings).tokens == 3_000
    assert model_budget("gpt-4o", settings).tokens == 128_000


def test_a_number_has_no_reserve():
    assert resolve_budget(500).tokens == resolve_budget(500, "gpt-4o", DEFAULTS).tokens == 500
    for tokens in (0, None):
        with pytest.raises(Refused, match="budget"):
            resolve_budget(tokens)


def test_shares_of_several_windows():
    small, large = shares_of(["word " * 3_500] * 2, ["gpt-4", "gpt-4o"], DEFAULTS)
    assert (small.tokens, small.percent, small.fits) == (7_002, 85.47, False)
    assert (large.percent, large.fits) == (5.47, True)
