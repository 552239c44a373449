def test_it_answers_for_each_name_in_order_without_a_library(musrec, tmp_path):
    known, unknown = musrec("guide", "--json", "Dylan, Bob", "Zzyzx 9", at=tmp_path / "no.db").lines
    assert (known["query"], known["name"], known["tags"][0]) == ("Dylan, Bob", "Bob Dylan", "folk")
    assert len(known["similar"]) == 5
    assert unknown == {"query": "Zzyzx 9", "name": None, "tags": [], "similar": []}
    assert musrec("guide", "clash").out.startswith("The Clash: punk, ")
    assert not (tmp_path / "no.db").exists()
