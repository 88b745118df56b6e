"""The numbers that would freeze Nuke or fill its memory when it draws a node. Each limit is far above real use."""

from __future__ import annotations

from typing import Any

from ..errors import Refusal
from . import allowed

MAX_SIDE = 65_536
MAX_FRAME = 100_000_000


def _each(limit: int, names: str) -> dict[str, int]:
    return dict.fromkeys(names.split(), limit)


BY_KNOB = {
    **_each(MAX_SIDE, "box_width box_height numpixels"),
    **_each(10_000, "defocus max_size Diffuse Size steps numframes numberFeatures numFeatures"),
    **_each(4096, "rows columns samples Samples shutterSamples stochastic_samples camera_samples_custom"),
    **_each(1024, "divisions divisions_x divisions_y motion_samples max_tessellation steps_per_frame"),
    **_each(100, "motionblur global_motionblur octaves Octaves"),
    **_each(MAX_FRAME, "first last origfirst origlast first_frame last_frame"),
}
_FILTERS = "Bilateral2 Blur Dilate EdgeBlur Erode FilterErode Glow2 Laplacian Sharpen Soften ZDefocus2".split()
BY_CLASS = {
    **{(kind, "size"): 10_000 for kind in _FILTERS},
    **{(kind, side): MAX_SIDE for kind in ("ContactSheet", "LayerContactSheet") for side in ("width", "height")},
    **{(kind, "rate"): 1_000_000 for kind in ("ParticleEmitter", "ParticleSpawn")},
    **{(kind, "scale"): 100 for kind in ("Reformat", "DeepReformat")},
    ("Median", "size"): 1000,
    ("Transform", "scale"): 100_000,
    ("Crop", "box"): 1_000_000,
}


def check(kind: str, name: str, knob: Any, where: str) -> None:
    """Call once a knob is set. Nuke draws nothing before the edit ends."""
    limit = BY_CLASS.get((kind, name)) or BY_KNOB.get(name)
    if not limit or knob.Class() not in allowed.ANIMATABLE:
        return
    for index in range(knob.arraySize()):
        curve = knob.animation(index)
        values = [key.y for key in curve.keys()] if curve else []
        if not curve or "[" not in curve.expression():  # Asking for the value would run the TCL.
            values.append(knob.getValue(index))
        largest = max(map(abs, values), default=0)
        if largest > limit:
            raise Refusal(
                f"{where} would be {largest:g}, which could freeze Nuke. Patchbay sets it to {limit:,} at most."
            )
