def found(client, text, kind):
    return [(hit.id, hit.task_id, hit.title, hit.excerpt) for hit in client.search(text, kind=kind).items]


def test_a_rejection_is_found_by_its_words_and_by_the_files_that_it_was_about(add, attempt, worker, qc):
    add("a")
    attempt("a", {"src/ledger.py": "x = 1\n"}, feedback="Rounding is wrong")
    attempt("a", {"other.py": "x = 2\n"})
    rejection = [("a#2", "a", "Task a (try 1, rejected)", "Rounding is wrong")]
    assert found(worker, "rounding", "attempt") == found(worker, "ledger", "attempt") == rejection
    assert found(worker, "hidden criteria done", "attempt") == []
    assert [hit[0] for hit in found(qc, "criteria", "attempt")] == ["a#4"]
    assert worker.search("rounding").items == []


def test_a_commit_is_found_once_the_role_may_see_it(add, attempt, scan, repository, worker, qc):
    add("a")
    head = attempt("a", {"new.py": "x = 1\n"}, feedback="No")
    own = repository.commit("Cache the prices\n\nThey were slow.", {})
    scan()
    assert found(worker, "slow", "commit") == [(own, None, "Cache the prices", "They were slow.")]
    assert (found(worker, "Do", "commit"), [hit[:2] for hit in found(qc, "Do", "commit")]) == (
        [],
        [(head, "a")],
    )


def test_a_code_hit_is_a_whole_definition_with_its_line_numbers(scan, worker, cli):
    scan()
    total = "5\t    def total(self):\n6\t        return sum(self.items)"
    for words in ("Cart.total", "sum"):
        assert found(worker, words, "code")[0] == ("cart.py:5-6", None, "Cart.total", total)
    assert cli("search", "sum", "--kind", "code").stdout == f"cart.py:5-6 Cart.total\n{total}\n"
    assert found(worker, 'nowhere* AND "(', "code") == []


def test_a_memory_is_found_by_its_owner_alone(worker, qc):
    id = worker.memory_remember("The staging database is slow").id
    assert [hit[::3] for hit in found(worker, "staging", "memory")] == [(id, "The staging database is slow")]
    assert found(qc, "staging", "memory") == []
