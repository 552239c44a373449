import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from musrec_desktop.core.settings import Setting
from musrec_desktop.playlists.stored import create_playlist
from musrec_desktop.server import devices
from musrec_desktop.ui.dialogs.device_settings import LoginDialog
from musrec_desktop.ui.dialogs.settings import SettingsDialog
from tests.server.app import App


def test_one_switch_serves_the_library_and_what_comes_back_shows_at_once(open_window, library):
    taken = socket.create_server(("127.0.0.1", 0))
    library.set_setting(Setting.SERVER, {"host": "127.0.0.1", "port": taken.getsockname()[1]})
    user = open_window(library).settle()
    serving = user.window.context.serving
    user.choose("Settings…")
    settings = user.dialog(SettingsDialog).devices
    assert not (settings.switch.isChecked() or serving.addresses or serving.problem)
    settings.switch.click()
    user.wait(lambda: "is in use" in settings.status.text())
    taken.close()
    settings.port.setValue(0)
    user.wait(lambda: settings.status.text().startswith("Address: http://127.0.0.1:"))

    settings.add.click()
    user.answer("<b>Phone")
    login = user.dialog(LoginDialog)
    (device,) = devices.all_devices(library)
    assert login.login.text() == devices.login_text(device, serving.addresses[0])
    assert not login.code.pixmap().isNull()
    login.reject()
    user.wait(lambda: settings.list.count())
    assert settings.list.item(0).text() == "<b>Phone · Never connected"

    app = App(serving.addresses[0], device)
    user.window.browser.set_query("loved:yes")
    user.wait(lambda: not user.titles())
    with ThreadPoolExecutor(1) as phone:
        starring = phone.submit(lambda: app("star", id=app.ids()["calm song 3"]))
        user.wait(starring.done)
    user.wait(lambda: user.titles() == ["calm song 3"])
    user.wait(lambda: "Last connected" in settings.list.item(0).text())

    settings.revoke.click()
    user.dialog().accept_button.click()
    user.wait(lambda: not settings.list.count())
    assert app.error("ping") == 40
    settings.switch.click()
    user.wait(lambda: not serving.addresses)
    with pytest.raises(ConnectionError):
        app("ping")


def test_the_window_shows_what_another_process_writes(user, library):
    user.wait(lambda: user.indexing.progress is None and user.store.snapshot.model)
    for count in (1, 2, 3):  # the window's own work may hide a fault at first
        create_playlist(library, f"From the phone {count}", [1])
        user.wait(lambda count=count: len(user.store.snapshot.playlists) == count)
