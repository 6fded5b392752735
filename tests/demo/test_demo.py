import subprocess


def test_the_demo_builds_the_sample_library_and_can_run_again(cli, tmp_path):
    text = cli("demo").stdout
    assert "  - Money is a whole number of cents. Never use a float.\n" in text
    assert "rejected  split: This is not so: split(1000" in text
    result = cli("demo", "--json", cwd=text.split("The repository is ")[1].split(". In it")[0])

    assert result["views"]["WORKER"]["reductionPercent"] >= 90
    assert [step["outcome"] for step in result["steps"] if step["taskId"] == "split"] == [
        "submitted",
        "rejected",
        "submitted",
        "passed",
        "merged",
    ]
    assert {step["agent"] for step in result["steps"]} == {"worker-1", "worker-2", "qc-1", "merger"}
    assert result["printed"] == "Bo pays Ada 27.08\nCy pays Ada 39.58"
    history = subprocess.check_output(
        ["git", "log", "--first-parent", "--format=%s"], cwd=result["repository"]
    )
    assert history.count(b"Merge ") == result["progress"]["done"] == 5
    assert list(tmp_path.iterdir()) == []
