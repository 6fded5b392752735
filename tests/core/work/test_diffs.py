import pytest

from mimir.core.work.diffs import redact_diff


def diff_of(path, *lines):
    return "\n".join([f"diff --git a/{path} b/{path}", f"--- a/{path}", f"+++ b/{path}", *lines, ""])


@pytest.mark.parametrize(
    ("path", "line", "shown"),
    [
        (".env", "+GREETING=plain words", "+GREETING=[REDACTED]"),
        ("deploy/prod.env", "-export MAIL = swordfish", "-export MAIL = [REDACTED]"),
        (".pgpass", " db:5432:shop:app:swordfish", " [REDACTED]"),
        ("id_rsa", "+c3dvcmRmaXNo==", "+[REDACTED]"),
        (".env.example", "+GREETING=plain words", "+GREETING=plain words"),
    ],
)
def test_every_value_in_a_file_of_credentials_is_masked(path, line, shown):
    code = diff_of("app.py", "@@ -1 +1 @@", "+GREETING = 'plain words'")
    assert (
        redact_diff(diff_of(path, "@@ -1 +1 @@", line) + code) == diff_of(path, "@@ -1 +1 @@", shown) + code
    )


def test_the_line_that_a_hunk_quotes_in_its_heading_is_masked_too():
    assert "swordfish" not in redact_diff(diff_of(".env", "@@ -4 +4 @@ MAIL=swordfish", "+A=1"))
