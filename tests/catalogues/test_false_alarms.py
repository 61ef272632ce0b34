from benchmarks.references import all_at_once, read_rows, served, simulate, work_of
from referee.catalogues.lookup import check_works


def test_under_two_per_cent_of_respelled_entries_raise_an_alarm(shared_data):
    valid = [row for row in read_rows(shared_data) if row["label"] == "VALID"]
    with served(simulate(valid)):
        checks = check_works([work_of(row, all_at_once(row["fields"])) for row in valid[::3]])
    assert sum(check.alarming for check in checks) < 0.02 * len(checks)
    assert sum(check.outcome == "confirmed" for check in checks) > 0.95 * len(checks)
