"""What the safe profile may make and set. Whatever is not listed here needs raw-python."""

from __future__ import annotations

import re


def _types(**names_by_family: str) -> frozenset[str]:
    return frozenset(name + family for family, names in names_by_family.items() for name in names.split())


# These only compute, or read a file that is not code.
COMPUTING = _types(
    TOP="""add analyze antialias blobtrack bloom blur cache cacheselect channelmix chopto chromakey circle composite
    constant convolve cornerpin crop cross cubemap depth difference displace edge emboss feedback fit flip function
    glsl glslmulti hsvadjust hsvtorgb in inside layermix layout lensdistort level limit lookup lumablur lumalevel math
    matte mirror monochrome moviefilein multiply noise normalmap null opticalflow opviewer out outside over pack
    pointfilein pointfileselect pointtransform popto prefiltermap projection ramp rectangle remap render renderpass
    renderselect rendersimple reorder resolution rgbkey rgbtohsv screen select slope spectrum ssao subtract switch
    text texture3d threshold tile timemachine tonemap transform under""",
    CHOP="""analyze angle attribute audiobandeq audiodynamics audiofilein audiofilter audiomovie audiooscillator
    audioparaeq audiospectrum beat bind blend clock composite constant copy count cross cycle datto delay delete
    envelope event extend fan feedback filein filter function gesture hold in info interpolate join keyframe lag lfo
    limit logic lookup math merge noise null object out override panel parameter pattern perform phaser popto pulse
    record rename reorder replace resample scurve select shift shuffle slope sopto sort speed splice spring stretch
    switch timecode timeline timer timeslice topto trail transform transformxyz trigger trim warp wave""",
    SOP="""add alembic align attribute attributecreate blend boolean box bridge cache cap carve chopto circle clip
    convert copy creep datto delete divide extrude facet filein fillet fit force fractal grid group hole in join
    lattice limit line linethick lod lsystem magnet material merge metaball noise null objectmerge out particle point
    polyloft polyreduce polyspline popto primitive rails ray rectangle refine resample revolve select skin sort sphere
    spring sprinkle sprite subdivide superquad sweep switch text texture torus trace trail transform tube twist vertex
    wireframe""",
    POP="""accumulate alembicin analyze attribute attributecombine attributeconvert blend box cache cacheblend
    cacheselect chopto circle connectivity convert copy curve datto delete dimension extrude facet feedback field
    filein forceradial glsl grid group histogram in limit line linebreak linedivide linemetrics lineresample linesmooth
    lookupattribute lookupchannel lookuptexture math mathcombine mathmix merge neighbor noise normal normalize null
    out particle pattern phaser plane point pointfilein pointgenerator polygonize primitive projection proximity
    quantize random ray rectangle rerange revolve select skin sopto sort sphere sprinkle subdivide switch texturemap
    topology topto torus trail transform trig tube twist""",
    MAT="constant depth glsl in line null out pbr phong pointsprite select switch wireframe",
    DAT="""chopto fifo in info lookup merge monitors null out popto reorder select sopto sort switch table text
    transpose""",
    COMP="""ambientlight animation annotate base blend button camera camerablend container environmentlight geometry
    geotext light null opviewer parameter select slider text window""",
)
# These listen to a device or to the network. A new one may raise a permission prompt or open a port.
LISTENING = _types(
    TOP="kinect kinectazure kinectazureselect ndiin realsense screengrab syphonspoutin videodevicein",
    CHOP="""abletonlink audiodevicein audiondi dmxin joystick keyboardin kinect kinectazure ltcin midiin midiinmap
    mousein oscin tablet""",
    DAT="audiodevices midiin ndi oscin videodevices",
)
# These reach other equipment. They are made inactive, and go live only when the artist has agreed.
REACHING_OUT = _types(
    TOP="ndiout syphonspoutout videodeviceout videostreamin videostreamout",
    CHOP="audiodeviceout dmxout midiout oscout",
)
# These capture the screen, another program's picture, a camera, a microphone or the keyboard, or listen on the network.
CAPTURING = (LISTENING | {"videostreaminTOP"}) - _types(
    CHOP="joystick ltcin midiin midiinmap mousein tablet", DAT="audiodevices midiin videodevices"
)
TYPES = COMPUTING | LISTENING | REACHING_OUT

# Names are matched whole, with every number written as 0, so that all blocks of a sequence match.
CODE_POINTERS = tuple("callbacks dragscript dropscript dropdestscript droptypescript dragdropcallbacks datexpr".split())
SHADER_POINTERS = ("pixeldat", "vertexdat", "computedat", "predat", "pdat", "vdat", "gdat")
CODE_PARAMETERS = re.compile(
    r".*(expr|script|callback).*|ext(0.*)?|.*extensions|.*externaltox.*|.*clon(e|ing).*|.*formatting|legacyparsing"
    r"|dropparm|opshortcut|loadondemand|syncfile|loadonstart.*|write(file|pulse)?|executeloc|fill"
)
# Numbers, toggles, menus and references to nodes are allowed by their type. Text and buttons are allowed by name.
TEXT_PARAMETERS = re.compile(
    r".*(name|names|scope|attr|attrs|attrib|attribs|att|group|groups|grp|pattern|chan|channel|columns|text|label"
    r"|shortcut|from|to|del|axis|coord|fields)[0a-z]?|(instance|chan|scope|name|attr|pan).*|file|fontfile|font|typeface"
    r"|title|device|id|keys|address|netaddress|localaddress|extraips|url|source|serialport|signalformat|outputs"
    r"|inputindices|controlind|wheel|monitor|select|selnumbers|numpattern|parameters|pages|order|layer|infotype"
    r"|antialias|chanmask|lookup|index|indices|[rgba]|alpha|red|green|blue|timecodestr|objectpath|ptype"
    r"|msec|sec|min|hour|ampm|day|wday|yday|week|month|year|bar|beat|dimorder|rowname.*|colname.*"
    r"|(comb|post)0result|color0output|map0(element|parm)|dup0new|prefix|kernel|input|button.*|slider.*|[xyz]rot"
)
PULSES = re.compile(
    r"(reset|cue|reload|step|start|initialize|update|birth|hold|prefill|capture|cook|render|replace|trigger|release)\w*"
    r"|init|clear|snap|refresh\w*|randomize|goto\w+|exitendcycle|winopen|winclose|loaduniformnames"
)
# Beyond these a GPU can run out of memory, or stop answering.
CEILINGS = {
    **dict.fromkeys(("resolutionw", "resolutionh"), 8192),
    **dict.fromkeys(("rows", "cols", "cachesize", "customdepth", "ncy"), 2048),
    **dict.fromkeys(("dispatchsizex", "dispatchsizey", "dispatchsizez"), 2048),
    **dict.fromkeys(("numinstances", "numpoints", "maxparticles"), 10_000_000),
    "npasses": 64,
    "generations": 16,
}


def general_name(name: str) -> str:
    return re.sub(r"\d+", "0", name)
