def test_pairing_shows_one_login_for_each_device_until_it_is_revoked(musrec):
    (login,) = musrec("pair", "Ann’s  Phone", "--json").lines
    assert login == {
        "user": "anns-phone",
        "password": login["password"],
        "api_key": login["password"],
    }
    assert f"Password: {login['password']}" in musrec("pair", "anns phone").out
    assert musrec("pair", "Tablet", "--json").lines[0]["password"] != login["password"]
    assert musrec("pair", "tablet", "--revoke").code == 0
    listed = {"name": "Ann’s Phone", "user": "anns-phone", "last_connected": None}
    assert musrec("pair", "--json").lines == [listed]
    assert "Never connected" in musrec("pair").out
    assert "No device named “tablet”" in musrec("pair", "tablet", "--revoke").err
    assert "a letter or a digit" in musrec("pair", "?!").err
    assert "at most 60" in musrec("pair", "a" * 61).err
