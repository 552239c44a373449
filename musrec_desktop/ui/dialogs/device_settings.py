"""The part of Settings that serves the library to other devices, and pairs them."""

from functools import partial
from math import ceil
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage, QPixmap
from PySide6.QtWidgets import QCheckBox, QLabel, QListWidget, QSpinBox, QWidget
from shiboken6 import isValid

from musrec_desktop.core.settings import Setting
from musrec_desktop.core.store import Store
from musrec_desktop.server import devices
from musrec_desktop.server.devices import Device
from musrec_desktop.server.serving import Serving
from musrec_desktop.ui.dialogs import basic
from musrec_desktop.ui.dialogs.ask_text import ask_text
from musrec_desktop.ui.dialogs.choose_path import choose_file
from musrec_desktop.ui.state.event_loop import listen
from musrec_desktop.ui.widgets.controls import button
from musrec_desktop.ui.widgets.labels import Line, Text
from musrec_desktop.ui.widgets.layouts import STRETCH, column, row
from musrec_desktop.ui.widgets.properties import set_properties

_SELECTABLE = Qt.TextInteractionFlag.TextSelectableByMouse
_PEM_FILES = "PEM files (*.pem *.crt *.cer *.key);;All files (*)"
_PIXELS_PER_QR_MODULE = 4
_OFF = "Your library and its mixes, in any OpenSubsonic app."


class DeviceSettings(QWidget):
    def __init__(self, store: Store, serving: Serving) -> None:
        super().__init__()
        self._store, self._serving = store, serving
        self._devices: list[Device] = []
        self.switch = QCheckBox("Listen on other devices")
        self.switch.clicked.connect(lambda is_on: store.settings.set(Setting.SERVING, is_on))
        self.status = set_properties(Text(muted=True), textInteractionFlags=_SELECTABLE)
        self.list = set_properties(QListWidget(), accessibleName="Paired devices")
        self.list.setFixedHeight(4 * self.fontMetrics().height() + 16)
        self.list.currentRowChanged.connect(self._enable_buttons)
        self.list.itemActivated.connect(lambda: self._show_login(self._chosen))
        self.add = button("Pair a device…", self._ask_for_name)
        self.login = button("Show login", lambda: self._show_login(self._chosen))
        self.revoke = button("Revoke…", self._ask_to_revoke)
        self.port = set_properties(
            QSpinBox(maximum=65535), accessibleName="Port", keyboardTracking=False
        )
        self.port.setSpecialValueText("Any")
        self.port.setFixedWidth(88)
        self.port.valueChanged.connect(lambda port: self._set_options(port=port))
        self.public = QCheckBox("Also answer addresses outside home networks and VPNs")
        self.public.clicked.connect(lambda allowed: self._set_options(allow_public=allowed))
        self.encryption, self.certificate = Line(), button("", self._change_certificate)
        self.setLayout(
            column(
                *(self.switch, self.status, 6, self.list),
                row(self.add, STRETCH, self.login, self.revoke),
                *(6, row(Line("Port"), self.port), row(self.encryption, self.certificate)),
                self.public,
                spacing=4,
            )
        )
        listen(self, serving.changed, self._show)
        listen(self, store.settings.changed, lambda _: self._show())
        self._show()
        self._enable_buttons(-1)

    @property
    def _chosen(self) -> Device:
        return self._devices[self.list.currentRow()]

    def _show(self) -> None:
        serving, options = self._serving, self._serving.options
        is_on = self._store.settings.get(Setting.SERVING)
        self.switch.setChecked(is_on)
        listening = serving.addresses and f"Address: {' or '.join(serving.addresses)}"
        self.status.setText((listening or serving.problem or "Starting…") if is_on else _OFF)
        self.port.setValue(options.port)
        self.public.setChecked(options.allow_public)
        self.encryption.setText(
            f"Encrypted with {options.certificate}" if options.certificate else "Not encrypted"
        )
        self.certificate.setText("Stop encrypting" if options.certificate else "Use a certificate…")
        self._store.ask(lambda snapshot: devices.all_devices(snapshot.library), self._show_devices)

    def _show_devices(self, paired: list[Device]) -> None:
        if isValid(self) and paired != self._devices:
            at, self._devices = self.list.currentRow(), paired
            self.list.clear()
            self.list.addItems([f"{one.name} · {devices.last_connected(one)}" for one in paired])
            self.list.setCurrentRow(min(max(at, 0), len(paired) - 1))

    def _enable_buttons(self, at: int) -> None:
        self.login.setEnabled(at >= 0)
        self.revoke.setEnabled(at >= 0)

    def _set_options(self, **changes: Any) -> None:
        if (options := self._serving.options._replace(**changes)) != self._serving.options:
            self._store.settings.set(Setting.SERVER, options._asdict())

    def _change_certificate(self) -> None:
        def ask_for_key(certificate: object) -> None:
            choose_file(
                self,
                "Choose its private key, which may be in the same file",
                _PEM_FILES,
                lambda key: self._set_options(certificate=str(certificate), key=str(key)),
            )

        if self._serving.options.certificate:
            self._set_options(certificate="", key="")
        else:
            choose_file(self, "Choose the certificate", _PEM_FILES, ask_for_key)

    def _ask_for_name(self) -> None:
        def pair(name: str) -> None:
            self._store.write(partial(devices.pair, name=name), self._on_paired)

        ask_text(self, "What is the device called?", "Pair", pair, text="Phone")

    def _on_paired(self, device: Device) -> None:
        if isValid(self):
            self._show()
            self._show_login(device)

    def _show_login(self, device: Device) -> None:
        address, *_ = self._serving.addresses or self._serving.options.addresses()
        LoginDialog(self, device, address, is_served=bool(self._serving.addresses)).open()

    def _ask_to_revoke(self) -> None:
        revoke = partial(devices.revoke, name=self._chosen.name)
        basic.confirm(
            self,
            f"Revoke the login of {self._chosen.name}?",
            "It can no longer connect, unless you pair it again. Its plays and loves stay.",
            "Revoke",
            lambda: self._store.write(revoke, lambda _: self._serving.changed.emit()),
        )


class LoginDialog(basic.Dialog):
    def __init__(self, parent: QWidget, device: Device, address: str, *, is_served: bool) -> None:
        super().__init__(parent, f"Login of {device.name}")
        text = devices.login_text(device, address)
        self.login = set_properties(Text(text, scale=1.1), textInteractionFlags=_SELECTABLE)
        self.code = QLabel(
            pixmap=_qr_code(text, ceil(self.devicePixelRatioF())),
            alignment=Qt.AlignmentFlag.AlignCenter,
        )
        self.code.setAccessibleName("The login as a QR code")
        advice = "Enter these in the app, or scan the code and copy them. The password is also "
        advice += "the API key." if is_served else "the API key. Turn on “Listen on other devices”."
        copy = button("Copy password", lambda: QGuiApplication.clipboard().setText(device.secret))
        self.buttons.addButton(copy, self.buttons.ButtonRole.ActionRole)
        self.lay_out(self.login, self.code, Text(advice, muted=True), reject="Close")


def _qr_code(text: str, pixel_ratio: int) -> QPixmap:
    import segno  # 20 ms of the window's start

    scale = _PIXELS_PER_QR_MODULE * pixel_ratio
    modules = [list(line) for line in segno.make_qr(text).matrix_iter(scale)]
    side, shades = len(modules), bytes(0 if dark else 255 for line in modules for dark in line)
    image = QImage(shades, side, side, side, QImage.Format.Format_Grayscale8).copy()
    image.setDevicePixelRatio(pixel_ratio)
    return QPixmap.fromImage(image)
