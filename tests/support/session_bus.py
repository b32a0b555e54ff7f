"""A desktop's message bus of our own, with a screen saver that notes what it is asked."""

import subprocess
import threading
from contextlib import contextmanager, suppress

CONFIG = """<busconfig><listen>unix:dir={folder}</listen><policy context="default">
<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"""


@contextmanager
def screen_saver(folder):
    """Yields the bus's address, and the names of the methods called so far."""
    from jeepney import HeaderFields, MessageType, message_bus, new_method_return  # Linux only.
    from jeepney.io.blocking import open_dbus_connection

    def serve():
        with suppress(OSError):
            while message := connection.receive():
                if message.header.message_type == MessageType.method_call:
                    calls.append(message.header.fields[HeaderFields.member])
                    reply = ("u", (1,)) if calls[-1] == "Inhibit" else ()
                    connection.send(new_method_return(message, *reply))

    (folder / "bus.conf").write_text(CONFIG.format(folder=folder))
    command = ["dbus-daemon", "--config-file", folder / "bus.conf", "--print-address"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as daemon:
        try:
            address, calls = daemon.stdout.readline().strip(), []
            connection = open_dbus_connection(address)
            connection.send_and_get_reply(message_bus.RequestName("org.freedesktop.ScreenSaver"))
            threading.Thread(target=serve, daemon=True).start()
            yield address, calls
        finally:
            daemon.terminate()
