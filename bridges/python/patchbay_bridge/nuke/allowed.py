"""What the safe profile may touch. Whatever is not listed here counts as code."""

from __future__ import annotations

KEYLIGHT = "OFXuk.co.thefoundry.keylight.keylight_v201"

BLINK = "BlinkScript"
# These run or load code, so they never count as installed tools.
CODE_CLASSES = frozenset(
    f"""{BLINK} ParticleBlinkScript GeoPython Inference CatFileCreator GeoViewScene Precomp LiveGroup LiveInput
    ModifyRIB UnrealReader""".split()
)
CLASSES = frozenset(
    f"""
    Read Write Constant CheckerBoard2 ColorBars ColorWheel CurveTool Viewer
    Roto RotoPaint Dither DustBust Flare Glint Grain2 Grid LightWrap MarkerRemoval Noise Radial Ramp Rectangle
    Sparkles Text2
    AppendClip FrameBlend FrameHold FrameRange Kronos NoTimeBlur Retime SmartVector TemporalMedian TimeBlur TimeClip
    TimeEcho TimeOffset TimeWarp VectorGenerator VectorToMotion
    AddChannels ChannelMerge Copy Remove Shuffle2
    Add Clamp ClipTest ColorCorrect ColorLookup ColorMatrix ColorTransfer Colorspace EXPTool Expression Gamma Grade
    HSVTool HistEQ Histogram HueCorrect HueShift Invert Log2Lin MatchGrade MinColor Multiply OCIOCDLTransform
    OCIOColorSpace OCIODisplay OCIOFileTransform OCIOLogConvert OCIOLookTransform PLogLin Posterize RolloffContrast
    Sampler Saturation SoftClip Toe2 Vectorfield
    Bilateral2 Blur Bokeh BumpBoss Convolve2 Defocus DegrainBlue DegrainSimple Denoise2 Dilate DirBlurWrapper
    DropShadow EdgeBlur EdgeDetectWrapper EdgeExtend Emboss Erode FilterErode Glow2 GodRays Inpaint2 Laplacian Median
    MotionBlur MotionBlur2D MotionBlur3D Sharpen Soften VectorBlur2 VolumeRays ZDefocus2 ZSlice
    ChromaKeyer Cryptomatte Difference HueKeyer IBKColourV3 IBKGizmoV3 Keyer Primatte3 Ultimatte {KEYLIGHT}
    AddMix Blend ContactSheet CopyBBox CopyRectangle Dissolve Keymix LayerContactSheet Merge2 MergeExpression Premult
    Switch TimeDissolve Unpremult ZMerge
    AdjBBox BlackOutside CameraShake3 Card3D CornerPin2D Crop GridWarp3 IDistort LensDistortion2 Mirror2 Position
    Reconcile3D Reformat STMap SphericalTransform2 SplineWarp3 Stabilize2D Tile Tracker4 Transform TransformMasked
    VectorCornerPin VectorDistort
    AmbientOcclusion ApplyMaterial Axis3 Axis4 BasicMaterial BasicSurface BlendMat Camera3 Camera4 CameraTracker Card2
    Cube Cylinder DepthToPoints DepthToPosition Diffuse DirectLight DisplaceGeo Displacement Emission Environment
    FillMat Light Light3 MergeGeo MergeMat Normals Phong PositionToPoints2 Project3D2 Project3DShader RayRender ReLight
    ReadGeo2 Scene ScanlineRender ScanlineRender2 Specular Sphere SplatRender Spotlight TransformGeo UVProject
    Wireframe WriteGeo
    GeoBindMaterial GeoCamera GeoCard GeoCube GeoCylinder GeoDiskLight GeoDistantLight GeoDomeLight GeoDuplicate
    GeoExport GeoImport GeoMerge GeoReference GeoScene GeoSphere GeoSphereLight GeoTransform PreviewSurface
    ParticleBounce ParticleCurve ParticleDirectionalForce ParticleDrag2 ParticleEmitter ParticleExpression
    ParticleGravity ParticleMerge ParticleSettings ParticleSpawn ParticleTurbulence ParticleVortex ParticleWind
    DeepColorCorrect2 DeepCrop DeepExpression DeepFromFrames DeepFromImage DeepMerge2 DeepRead DeepRecolor DeepReformat
    DeepSample DeepToImage2 DeepToPoints DeepTransform DeepWrite
    Anaglyph JoinViews MixViews OneView SideBySide AddTimeCode CopyMetaData ModifyMetaData ViewMetaData
    BigCat CopyCat Deblur Upscale
    CCrosstalk CMSTestPattern CompareMetaData DepthGenerator GridWarpTracker OCIONamedTransform ReConverge ScannedGrain
    ShuffleViews TVIscale2 EditGeo ModelBuilder PointCloudGenerator PointsTo3D PoissonMesh ProcGeo RadialDistort
    Trilinear Reflection Refraction Transmission ConstantShader FillShader MergeLayerShader MtlXStandardSurface
    ReflectiveSurface WireframeShader GeoColorSpace GeoConstrain GeoDeletePoints GeoDisplace GeoGrade GeoInstance
    GeoMask GeoNoise GeoNormals GeoPoints GeoProjectUV GeoScope GeoVisibility GeoXform GeoFieldSet FieldConstant
    FieldCrop FieldImage FieldInvert FieldMath FieldMerge FieldMix FieldPosition FieldRamp FieldShape FieldTransform
    ParticleLookAt ParticleMotionAlign ParticlePointForce ParticleSpeedLimit ParticleToGeo
    AudioRead BackdropNode Dot Group Input NoOp Output PostageStamp StickyNote
    """.split()
)

# What Nuke's menus make under each name.
MENU_NAMES = {
    **{
        name[:-1]: name
        for name in (
            "Axis3 Bilateral2 Camera3 CameraShake3 Card2 CheckerBoard2 Convolve2 DeepColorCorrect2 DeepMerge2 "
            "DeepToImage2 Denoise2 Glow2 Grain2 GridWarp3 Inpaint2 LensDistortion2 Merge2 Mirror2 Primatte3 "
            "Project3D2 ReadGeo2 Shuffle2 SplineWarp3 Text2 Tracker4 VectorBlur2 ZDefocus2"
        ).split()
    },
    "Backdrop": "BackdropNode",
    "CornerPin": "CornerPin2D",
    "IBKColour": "IBKColourV3",
    "IBKGizmo": "IBKGizmoV3",
    "Keylight": KEYLIGHT,
}
# Scripts that were saved by earlier versions hold these.
OLDER_CLASSES = frozenset(
    "Axis Axis2 Camera Camera2 Card Convolve DeepMerge DeepToImage Glow Light2 Merge Mirror Project3D Shuffle "
    "ShuffleCopy Text Tracker3 VectorBlur".split()
)


def _kinds(names: str) -> frozenset[str]:
    return frozenset(name + "_Knob" for name in names.split())


NUMBERS = _kinds("Array Double WH XY XYZ UV Scale BBox Box3 Color AColor Range IArray Keyer Vec2")
INTEGERS = _kinds("Int")
TOGGLES = _kinds("Boolean Disable")
MENUS = _kinds("Enumeration CascadingEnumeration EditableEnumeration Radio")
CHANNELS = _kinds("Channel ChannelMask")
TEXTS = _kinds("String EvalString Multiline_Eval_String Path PathExpression")
ANIMATABLE = NUMBERS | INTEGERS | TOGGLES | MENUS
PLAIN_DATA = ANIMATABLE | CHANNELS | TEXTS | _kinds("ColorChip File Font Format") | {"ShuffleLinks"}
BUTTONS = _kinds("Script PyScript Pulldown")
CODE = BUTTONS | _kinds("PyCustom") | {"PythonKnob", "PythonCustomKnob", "BlinkEditorKnob"}
NOT_VALUES = BUTTONS | _kinds("Obsolete Tab Text Help BeginTabGroup EndTabGroup")
# A text knob by type, and a callback by name.
CODE_NAMES = {"rootNodeUpdated"}
# Any other text on a gizmo may be read as code by its own callbacks.
COSMETIC_TEXTS = {"label", "note_font"}

# An unknown extension makes Nuke run a plug-in named after it, and a Read runs a .nk.
MOVIE_EXTENSIONS = frozenset("mov mp4 m4v mxf avi r3d braw".split())
MEDIA_EXTENSIONS = MOVIE_EXTENSIONS | frozenset(
    """
    exr sxr dpx cin tif tiff png jpg jpeg tga targa hdr sgi rgb rgba pic gif iff rla psd dng ari arx crw cr2 yuv dtex
    abc fbx obj usd usda usdc usdz ply splat cube 3dl csp cc ccc cdl clf ctf spi1d spi3d vf lut wav aiff
    """.split()
)
SCRIPT_READERS = {"nk", "nkc"}

READERS = {"Read", "DeepRead"}
WRITERS = {"Write", "DeepWrite", "WriteGeo", "GeoExport"}
OUTPUT_FILES = {"outfile", "analysisFile"}
OUTPUT_FOLDERS = {"dataDirectory"}
