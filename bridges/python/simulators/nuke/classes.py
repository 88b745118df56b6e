"""The node classes that the simulator knows: only the facts that Patchbay's tools and everyday comps use."""

from __future__ import annotations

import json
import os
from typing import Any, Dict

Fact = Dict[str, Any]


def fact(kind: str, default: Any = None, size: int = 1) -> Fact:
    return {"type": kind if kind.endswith(("Knob", "Links")) else kind + "_Knob", "default": default, "size": size}


def number(default: float = 0) -> Fact:
    return fact("Array", default)


def toggle(default: float = 0) -> Fact:
    return fact("Boolean", default)


def colour(default: float = 0) -> Fact:
    return fact("AColor", default, 4)


def size(default: float = 0) -> Fact:
    return fact("WH", default, 2)


def channel(default: str) -> Fact:
    return fact("Channel", default)


def channels(default: str) -> Fact:
    return fact("ChannelMask", default)


def menu(entries: str) -> Fact:
    """The first entry is the default."""
    values = entries.split("|")
    return {**fact("Enumeration", values[0]), "values": values}


def link(target: Fact) -> Fact:
    return {**fact("Link"), "target": target}


FILE, TEXT, LINES, PLAIN = (fact(kind, "") for kind in ("File", "EvalString", "Multiline_Eval_String", "String"))
CALLBACK, BUTTON, PYTHON_BUTTON = fact("PythonKnob", ""), fact("Script", ""), fact("PyScript", "")
FORMAT, XY, XYZ, BOX = fact("Format"), fact("XY", 0, 2), fact("XYZ", 0, 3), fact("BBox", 0, 4)
MATRIX = fact("IArray", 1, 16)
COLOURSPACE = menu("default|linear|sRGB|rec709|Cineon|Gamma2.2|AlexaV3LogC|SLog3|REDSpace\t\x07")
OCIO_SPACE = menu(
    "color_picking\tcolor_picking (sRGB)|scene_linear\tscene_linear (linear)|linear\tColorspaces/linear"
    "|sRGB\tColorspaces/sRGB|rec709\tColorspaces/rec709|Cineon\tColorspaces/Cineon"
)

EVERY_NODE = {
    **dict.fromkeys(("knobChanged", "onCreate", "onDestroy", "updateUI", "autolabel"), CALLBACK),
    **dict.fromkeys(("tile_color", "note_font_color"), fact("ColorChip", 0)),
    **dict.fromkeys(("help", "rootNodeUpdated"), TEXT),
    "selected": toggle(),
    **dict.fromkeys(("xpos", "ypos"), number()),
    "name": PLAIN,
    "label": LINES,
    "icon": FILE,
    "note_font": fact("Font", "Verdana"),
    "note_font_size": number(11),
    "panel": fact("Obsolete"),
}
RENDERS = dict.fromkeys(
    ("beforeRender", "afterRender", "beforeFrameRender", "afterFrameRender", "renderProgress"), CALLBACK
)
FOOTAGE = {
    **dict.fromkeys(("first", "last", "origfirst", "origlast"), fact("Int", 1)),
    **dict.fromkeys(("file", "proxy"), FILE),
    "format": FORMAT,
    "frame": PLAIN,
    "on_error": menu("error|black|checkerboard|nearest frame"),
    "reload": BUTTON,
}
OUTPUT = {**RENDERS, "file": FILE, "proxy": FILE, "first": number(1), "last": number(1), "use_limit": toggle()}
MOVES = {"translate": XY, "center": XY, "rotate": fact("Double", 0), "scale": size(1), "invert_matrix": toggle()}
PLACED = {"translate": XYZ, "rotate": XYZ}
LENS = {**PLACED, "focal": number(50), "haperture": number(24.576), "vaperture": number(18.672)}
TRAINS = {
    **RENDERS,
    "dataDirectory": FILE,
    "checkpointFile": FILE,
    "epochs": number(10000),
    "modelSize": menu("Medium|Small|Large"),
    "startTraining": PYTHON_BUTTON,
}
FORMULAS = {
    **{f"{name}{i}": TEXT for name in ("expr", "temp_expr") for i in range(4)},
    **{f"temp_name{i}": PLAIN for i in range(4)},
}


def bare(inputs: int, **knobs: Fact) -> Fact:
    return {"max_inputs": inputs, "knobs": {**EVERY_NODE, **({"hide_input": toggle()} if inputs else {}), **knobs}}


def node(inputs: int, **knobs: Fact) -> Fact:
    return bare(inputs, disable=fact("Disable", 0), **knobs)


def masked(default_channels: str, **knobs: Fact) -> Fact:
    return node(2, channels=channels(default_channels), mix=number(1), maskChannelInput=channel("none"), **knobs)


CLASSES = {
    "Read": node(
        0,
        **FOOTAGE,
        colorspace=COLOURSPACE,
        raw=toggle(),
        premultiplied=toggle(),
        file_type=menu(" |dpx|exr|jpeg|mov|nk|nkc|png"),
    ),
    "Write": node(
        1,
        **OUTPUT,
        file_type=menu(" |cin|dpx|exr|hdr|jpeg|mov\t\t\tffmpeg|mxf|png|targa|tiff"),
        channels=channels("rgb"),
        colorspace=COLOURSPACE,
        raw=toggle(),
        create_directories=toggle(),
        Render=PYTHON_BUTTON,
    ),
    "Constant": node(0, color=colour(), channels=channel("rgb"), format=FORMAT),
    "CheckerBoard2": node(0, format=FORMAT),
    "ColorBars": node(0, format=FORMAT),
    "ColorWheel": node(0, format=FORMAT),
    "Noise": node(2, size=fact("Array", 350, 2)),
    "Text2": node(2, message=LINES, box=BOX, global_font_scale=number(1)),
    "Roto": node(5, output=channels("alpha"), curves=fact("RotoKnob"), transform_matrix=MATRIX),
    "RotoPaint": node(5, output=channels("rgba"), curves=fact("RotoKnob"), transform_matrix=MATRIX),
    "Merge2": node(
        101,
        operation=menu("over|copy|difference|divide|from|in|mask|max|min|minus|multiply|out|plus|screen|stencil|under"),
        bbox=menu("union|intersection|A|B"),
        output=channel("rgba"),
        mix=number(1),
    ),
    "Keymix": node(3, maskChannel=channel("alpha"), mix=number(1)),
    "Copy": node(
        3,
        **{f"{end}{i}": channel("none" if i else "alpha") for end in ("from", "to") for i in range(4)},
        bbox=menu("union|B\tB side|A\tA side"),
    ),
    "Switch": node(10000, which=number()),
    "Dissolve": node(10001, which=number()),
    "Shuffle2": node(2, in1=channel("rgba"), out1=channel("rgba"), mappings=fact("ShuffleLinks")),
    "Remove": node(1, operation=menu("remove|keep"), channels=channels("all")),
    "Premult": node(1, channels=channels("rgb"), alpha=channel("alpha")),
    "Unpremult": node(1, channels=channels("rgb"), alpha=channel("alpha")),
    "Grade": masked(
        "rgb",
        **dict.fromkeys(("blackpoint", "black", "add"), colour()),
        **dict.fromkeys(("whitepoint", "white", "multiply", "gamma"), colour(1)),
        black_clamp=toggle(1),
        white_clamp=toggle(),
        unpremult=channel("none"),
    ),
    "ColorCorrect": masked(
        "rgb", **dict.fromkeys(("saturation", "contrast", "gamma", "gain"), colour(1)), offset=colour()
    ),
    "ColorMatrix": masked("rgb", matrix=fact("IArray", 0, 9)),
    "Saturation": masked("rgb", saturation=number(1)),
    "HueCorrect": masked("rgb", hue=fact("LookupCurves")),
    "Multiply": masked("all", value=colour(1)),
    "Invert": masked("all"),
    "Expression": node(2, **FORMULAS, mix=number(1)),
    "OCIOColorSpace": node(2, in_colorspace=OCIO_SPACE, out_colorspace=OCIO_SPACE),
    "OCIODisplay": node(2, colorspace=OCIO_SPACE, display=menu("default"), view=menu("sRGB|sRGBf|rec709|rec1886|None")),
    "Blur": masked("all", size=size(), filter=menu("gaussian|box|triangle|quadratic")),
    "EdgeBlur": masked("all", size=size(3)),
    "FilterErode": masked("alpha", size=size(1), filter=menu("box|triangle|quadratic|gaussian")),
    "Dilate": masked("all", size=size()),
    "Sharpen": node(2, size=size(3), amount=number(1)),
    "Defocus": node(2, defocus=number(1)),
    "Glow2": node(2, size=size(15), mix=number(1)),
    "LightWrap": node(2, Diffuse=link(size(15)), Intensity=number()),
    "Transform": node(1, **MOVES, filter=menu("cubic\t\t\tCubic,Bicubic|impulse\t\t\tImpulse,Nearest|Keys")),
    "CornerPin2D": node(1, **{f"{end}{i}": XY for end in ("from", "to") for i in range(1, 5)}, transform_matrix=MATRIX),
    "Crop": node(1, box=BOX, reformat=toggle()),
    "Reformat": node(
        1,
        type=menu("to format|to box|scale"),
        format=FORMAT,
        resize=menu("width|none|height|fit|fill|distort"),
        scale=fact("Array", 1, 2),
        box_width=number(200),
        box_height=number(200),
        box_fixed=toggle(),
    ),
    "STMap": node(3, uv=channel("none")),
    "FrameHold": node(1, firstFrame=number(), first_frame=fact("Obsolete")),
    "TimeOffset": node(1, time_offset=number()),
    "FrameRange": node(1, first_frame=number(), last_frame=number(-123)),
    "Retime": node(1, speed=number(1)),
    "Keyer": node(
        1, operation=menu("greenscreen|bluescreen|luminance key"), range=fact("Keyer", 0, 4), invert=toggle()
    ),
    "OFXuk.co.thefoundry.keylight.keylight_v201": node(
        4,
        screenColour=fact("Color", 0, 3),
        screenGain=number(1),
        screenBalance=number(0.5),
        show=menu("Final Result|Intermediate Result|Combined Matte|Status"),
    ),
    "ChromaKeyer": node(1, _screenColor=fact("Color", 0, 3)),
    "Primatte3": node(3, output_mode=menu("composite|premultiplied|unpremultiplied|not premultiplied")),
    "IBKColourV3": node(1, screen_type=menu("blue|green"), Size=number(10)),
    "IBKGizmoV3": node(3, st=menu("C-blue|C-green|pick")),
    "Cryptomatte": node(1, matteList=LINES),
    "Tracker4": node(
        1,
        **MOVES,
        **dict.fromkeys(("add_track", "select_all", "track_next", "track_prev"), BUTTON),
        transform=menu("none|stabilize|match-move"),
        reference_frame=number(1),
        tracks=fact("Table"),
    ),
    "CameraTracker": node(
        2,
        **dict.fromkeys(("trackFeatures", "solveCamera"), PYTHON_BUTTON),
        **dict.fromkeys(("trackStart", "trackStop", "solveRMSE"), number()),
        trackRange=menu("Input|Global|Custom"),
        cameraIsSolved=toggle(),
    ),
    "Camera3": node(
        2,
        **LENS,
        matrix=MATRIX,
        rot_order=menu("ZXY|XYZ|XZY|YXZ|YZX|ZYX"),
        projection_mode=menu("perspective|orthographic|uv|spherical"),
        win_translate=fact("UV", 0, 2),
        near=number(0.1),
        far=number(10000),
        focal_point=number(2),
        fstop=number(16),
        world_to_meters=number(1),
    ),
    "Camera4": node(3, **LENS),
    "Axis3": node(2, **PLACED),
    "Light3": node(2, **PLACED, intensity=number(1)),
    "Card2": node(1, **PLACED, uniform_scale=fact("Double", 1)),
    "Sphere": node(1, **PLACED),
    "ReadGeo2": node(1, file=FILE),
    "Scene": node(999),
    "Project3D2": node(2),
    "ScanlineRender": node(3, antialiasing=menu("none|low|medium|high")),
    "GeoImport": node(1, file=FILE),
    "GeoScene": node(999),
    "GeoPython": node(1, python_source=fact("PythonCustomKnob", "")),
    "ScanlineRender2": node(3),
    "SplatRender": node(3),
    "DeepRead": node(0, **FOOTAGE),
    "DeepWrite": node(1, **OUTPUT, file_type=menu(" |cdf|exr"), channels=channels("rgba")),
    "DeepMerge2": node(999, operation=menu("combine|holdout|plus")),
    "DeepRecolor": node(2, channels=channels("rgb"), targetInputAlpha=toggle()),
    "DeepToImage2": node(1),
    "DeepFromImage": node(999, set_z=toggle(), z=number()),
    "CopyCat": node(3, **TRAINS),
    "BigCat": node(5, **TRAINS, useRGBColorAugmentation=toggle(), useTransformAugmentation=toggle()),
    "Inference": node(1, modelFile=FILE),
    "BlinkScript": node(10000, kernelSource=fact("BlinkEditorKnob", ""), kernelSourceFile=FILE, recompile=BUTTON),
    "ParticleBlinkScript": node(1, kernelSource=fact("PythonCustomKnob", "")),
    "CatFileCreator": node(0, torchScriptFile=FILE),
    "Precomp": node(0, file=FILE),
    "Group": node(0),
    "LiveGroup": node(0, file=FILE),
    "Input": bare(0, number=number()),
    "Output": bare(1),
    "Dot": bare(1),
    "NoOp": bare(1),
    "StickyNote": bare(0),
    "BackdropNode": bare(0, bdwidth=number(100), bdheight=number(80), z_order=number()),
    "Viewer": bare(
        10000,
        **dict.fromkeys(("beforeRecording", "afterRecording", "beforeReplay", "afterReplay"), CALLBACK),
        viewerProcess=menu("sRGB|None|rec709|rec1886"),
    ),
    "Root": bare(
        0,
        **dict.fromkeys(("onScriptLoad", "onScriptSave", "onScriptClose"), CALLBACK),
        **dict.fromkeys(("frame", "first_frame"), number(1)),
        last_frame=number(100),
        fps=number(24),
        format=FORMAT,
        proxy=toggle(),
        project_directory=FILE,
        colorManagement=menu("Nuke|OCIO"),
        OCIO_config=menu("nuke-default|aces_1.2|fn-nuke_cg-config-v1.0.0_aces-v1.3_ocio-v2.1|custom"),
        workingSpaceLUT=menu("linear|scene_linear"),
    ),
}

# Knobs that exist only once a Write has that file type.
WRITER_KNOBS = {"exr": {"datatype": menu("16 bit half|32 bit float")}, "png": {"datatype": menu("8 bit|16 bit")}}

NEW_IN_17 = {"BigCat", "SplatRender"}
NUKEX_ONLY = {"Tracker4", "CameraTracker", "CopyCat", "BigCat", "Scene", "Camera3", "ScanlineRender", "Project3D2"} | {
    name for name in CLASSES if name.startswith("Deep")
}

# What a class puts out, and what each of its inputs takes, where that is not an image. The last input repeats.
GIVES = {
    **dict.fromkeys(("Camera3", "Camera4"), "camera"),
    **dict.fromkeys(("Axis3", "Light3", "Card2", "Sphere", "ReadGeo2", "Scene"), "geometry"),
    **dict.fromkeys(("GeoImport", "GeoScene", "GeoPython"), "stage"),
    **dict.fromkeys(("DeepRead", "DeepMerge2", "DeepRecolor", "DeepFromImage"), "deep"),
}
TAKES = {
    **dict.fromkeys(("Camera3", "Axis3", "Light3", "Scene"), ["geometry camera"]),
    **dict.fromkeys(("Camera4", "GeoImport", "GeoScene", "GeoPython"), ["stage camera"]),
    **dict.fromkeys(("DeepMerge2", "DeepToImage2", "DeepWrite"), ["deep"]),
    **dict.fromkeys(("Dot", "NoOp", "Viewer", "Group", "LiveGroup", "Output"), ["image deep geometry stage camera"]),
    "ScanlineRender": ["image", "geometry", "camera"],
    "ScanlineRender2": ["image", "stage", "camera"],
    "SplatRender": ["image", "camera", "stage"],
    "Project3D2": ["image", "camera"],
    "DeepRecolor": ["deep", "image"],
}


def load() -> dict[str, Fact]:
    """PATCHBAY_NUKE_CLASSES may name a scan of a real Nuke, in the same shape, which then takes precedence."""
    scan = os.environ.get("PATCHBAY_NUKE_CLASSES")
    if not scan:
        return CLASSES
    with open(scan, encoding="utf-8") as file:
        return {**CLASSES, **json.load(file)}
