"""Taking videos in with PyAV, on every core: check, strip the tags, draw a contact sheet."""

import os
from concurrent.futures import ThreadPoolExecutor

import av
from PIL import Image

from benchmarks.steps import INPUTS


def _take(path):
    sheet, n_cells = Image.new("RGB", (4 * 320, 3 * 180)), 0
    with av.open(path) as reader, av.open(f"out/{path.name}", "w") as writer:
        copies = {each: writer.add_stream_from_template(each) for each in reader.streams}
        step_s = reader.duration / av.time_base / 12
        for packet in reader.demux():
            for frame in packet.decode():
                if packet.stream.type == "video" and frame.time >= n_cells * step_s:
                    corner = n_cells % 4 * 320, n_cells // 4 * 180
                    sheet.paste(frame.to_image(width=320, height=180), corner)
                    n_cells += 1
            if packet.size:
                packet.stream = copies[packet.stream]
                writer.mux(packet)
    sheet.save(f"out/{path.stem}.jpg")


def videos():
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(_take, (INPUTS / "videos").iterdir()))
