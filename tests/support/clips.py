"""Small videos made on the spot."""

import av
import numpy as np

FPS = 20


def make_clip(
    path,
    seconds=1,
    video="libx264",
    audio="aac",
    size=(160, 120),
    rotation=0,
    start_s=0,
    metadata=None,
    options=None,
    noisy=False,
    still=(),
):
    random = np.random.default_rng(1)
    with av.open(str(path), "w", options=options or {}) as file:
        file.metadata.update(metadata or {})
        picture = video and file.add_stream(video, rate=FPS)
        sound = audio and file.add_stream(audio, rate=48_000, layout="mono")
        if picture:
            picture.width, picture.height, picture.pix_fmt = *size, "yuv420p"
            if rotation:
                picture.set_display_rotation(rotation)
        for number in range(round(seconds * FPS)):
            at = number + start_s * FPS
            if picture and number not in still:
                pixels = np.full((size[1], size[0], 3), number * 3 % 256, np.uint8)
                if noisy:
                    pixels = random.integers(0, 256, pixels.shape, np.uint8)
                frame = av.VideoFrame.from_ndarray(pixels, format="rgb24")
                frame.pts = at
                file.mux(picture.encode(frame))
            if sound:
                tone = np.sin(np.arange(48_000 // FPS) * np.pi / 60, dtype=np.float32) / 20
                samples = av.AudioFrame.from_ndarray(tone[None], format="fltp", layout="mono")
                samples.sample_rate, samples.pts = 48_000, at * len(tone)
                file.mux(sound.encode(samples))
        for stream in filter(None, (picture, sound)):
            file.mux(stream.encode())
    return path
