"""A private PulseAudio with null sinks, and a recording of what reaches one of them."""

import os
import shutil
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager

import numpy as np

RATE = 44_100
IS_INSTALLED = all(map(shutil.which, ["pulseaudio", "pactl", "parec"]))
_BUSES = ["DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"]
_FORMAT = f"format=float32le rate={RATE} channels=2"


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return result


class SoundServer:
    """Listens on a socket of its own. `environment` points a program at it, and at nothing else."""

    def __enter__(self):
        self._folder = tempfile.mkdtemp(prefix="pulse-")  # a socket's path must be short
        self._socket = f"{self._folder}/socket"
        self.environment = {
            "PULSE_SERVER": f"unix:{self._socket}",
            "PULSE_COOKIE": f"{self._folder}/cookie",
            "MUSREC_AUDIO_BACKEND": "pulseaudio",
        }
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self._folder)

    def start(self):
        home = dict.fromkeys(["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"], self._folder)
        self._process = subprocess.Popen(
            [
                "pulseaudio", "-n", "--daemonize=no", "--use-pid-file=no", "--exit-idle-time=-1",
                "--disable-shm", "--realtime=no",
                "-L", f"module-null-sink {self._sink('Speakers')}",
                "-L", f"module-native-protocol-unix socket={self._socket} auth-anonymous=1",
            ],
            env=os.environ | home | dict.fromkeys(_BUSES, "unix:path=/nonexistent"),
            stderr=subprocess.DEVNULL,
        )  # fmt: skip
        wait_until(lambda: os.path.exists(self._socket))

    def kill(self):
        self._process.kill()
        self._process.wait()
        if os.path.exists(self._socket):
            os.unlink(self._socket)

    def pactl(self, *words):
        environment = os.environ | self.environment
        return subprocess.check_output(["pactl", *words], env=environment, text=True).strip()

    def plug_in(self, name):
        """Add a sink, and return the function that removes it."""
        module = self.pactl("load-module", "module-null-sink", self._sink(name))
        return lambda: self.pactl("unload-module", module)

    @contextmanager
    def record(self, sink="Speakers"):
        command = ["parec", "-d", f"{sink}.monitor", "--latency-msec=10"]
        command += [f"--{option}" for option in _FORMAT.split()]
        with subprocess.Popen(
            command,
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as parec:
            recording = Recording(parec.stdout)
            try:
                wait_until(lambda: recording.blocks)
                yield recording
            finally:
                parec.kill()
                recording.thread.join()

    @staticmethod
    def _sink(name):
        # Without rewinds, the monitor hears exactly what a sound card would.
        return f"sink_name={name} sink_properties=device.description={name} norewinds=1 {_FORMAT}"


class Recording:
    def __init__(self, stream):
        self.blocks = []  # (time.monotonic() on arrival, stereo samples)
        self.thread = threading.Thread(target=self._read, args=[stream])
        self.thread.start()

    @property
    def samples(self):
        return np.concatenate([samples for _, samples in list(self.blocks)])

    def _read(self, stream):
        size = 8 * 256
        while len(data := stream.read(size)) == size:
            self.blocks.append((time.monotonic(), np.frombuffer(data, np.float32).reshape(-1, 2)))
