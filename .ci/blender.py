"""Runs Blender's `bpy` module as `blender -b` would run. .ci/install copies it beside a Python that has the module.

The module is the whole program but for its command line. It starts as --factory-startup does, so the user's
preferences, scripts and start-up file are loaded here. The two switches that Python cannot reach, -y and --log,
are set in Blender's own memory, by the addresses in the file `symbols`.
"""

import argparse
import atexit
import ctypes
import os
import pathlib
import re
import signal
import sys
import traceback

LAUNCHER = pathlib.Path(__file__).resolve()
# Bits of Blender's G.f.
AUTO_RUN, IGNORE_AUTO_RUN_PREFERENCE = 1 << 13, 1 << 14


class Step(argparse.Action):
    """Blender obeys these arguments in the order given."""

    def __call__(self, parser, namespace, value, option=None):
        namespace.steps.append((self.dest, value))


def parse(words):
    parser = argparse.ArgumentParser("blender", allow_abbrev=False)
    parser.add_argument("-v", "--version", action="store_true")
    parser.add_argument("-b", "--background", action="store_true")
    parser.add_argument("-noaudio", action="store_true")
    parser.add_argument("--factory-startup", action="store_true")
    parser.add_argument("--python-use-system-env", action="store_true")
    parser.add_argument("-y", "--enable-autoexec", dest="auto_run", action="store_true", default=None)
    parser.add_argument("-Y", "--disable-autoexec", dest="auto_run", action="store_false", default=None)
    parser.add_argument("--log", default="")
    parser.add_argument("-P", "--python", action=Step)
    parser.add_argument("--python-expr", action=Step)
    parser.add_argument("--python-exit-code", action=Step, type=int)
    parser.add_argument("file", nargs=argparse.REMAINDER)
    options = argparse.Namespace(steps=[], file=words[: words.index("--")] if "--" in words else words)
    while parser.parse_args(options.file, options).file:
        options.steps.append(("file", options.file.pop(0)))
    if not options.background and not options.version:
        parser.error("this Blender has no window: pass -b")
    return options


def address(name):
    """Where one of the module's private symbols is in this process."""
    lines = (LAUNCHER.parent / "symbols").read_text().splitlines()
    offsets = {re.search(r"(\w+)(\(.*)?$", line)[1]: int(line.split()[0], 16) for line in lines}
    module = ctypes.CDLL(str(next(LAUNCHER.parent.glob("python/lib/python3.*/site-packages/bpy/__init__.so"))))
    return ctypes.cast(module.PyInit_bpy, ctypes.c_void_p).value - offsets["PyInit_bpy"] + offsets[name]


def force_auto_run(bpy, allowed):
    # G.f moves between versions. It is the word that changes with one of its other flags.
    words = (ctypes.c_int * 1024).from_address(address("G"))
    before = list(words)
    bpy.app.use_userpref_skip_save_on_exit ^= True
    (index,) = (i for i, word in enumerate(words) if word != before[i])
    words[index] = before[index] & ~AUTO_RUN | IGNORE_AUTO_RUN_PREFERENCE | (AUTO_RUN if allowed else 0)


def log(categories):
    for category in filter(None, categories.encode().split(b",")):
        name = "CLG_type_filter_exclude" if category.startswith(b"^") else "CLG_type_filter_include"
        category = category.removeprefix(b"^")
        ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_int)(address(name))(category, len(category))


def load_preferences(bpy):
    index = type(bpy.app).__match_args__.index("factory_startup")
    no = ctypes.py_object(False)
    ctypes.pythonapi.Py_IncRef(no)
    ctypes.pythonapi.PyStructSequence_SetItem(ctypes.py_object(bpy.app), ctypes.c_ssize_t(index), no)
    bpy.utils._is_factory_startup = False
    if pathlib.Path(bpy.utils.user_resource("CONFIG"), "userpref.blend").exists():
        bpy.ops.wm.read_userpref()


def load_startup(bpy):
    # This imports the user's start-up scripts, and registers nothing.
    restricted = sys.modules.get("_bpy_restrict_state") or sys.modules["bpy_restrict_state"]
    loaded = set(sys.modules)
    bpy.utils.load_scripts(refresh_scripts=True)
    for folder in bpy.utils.script_paths(subdir="startup"):
        for script in bpy.utils.modules_from_path(folder, loaded):
            with restricted.RestrictBlend():
                bpy.utils._register_module_call(script)
                bpy.utils._registered_module_names.append(script.__name__)
    if pathlib.Path(bpy.utils.user_resource("CONFIG"), "startup.blend").exists():
        bpy.ops.wm.read_homefile()


def interrupted(*_):
    print("\nSent an internal break event. Press ^C again to kill Blender\n")
    signal.signal(signal.SIGINT, lambda *_: os._exit(2))


def run(bpy, steps):
    exit_code = 0
    for kind, value in steps:
        if kind == "python_exit_code":
            exit_code = value
        elif kind == "file":
            try:
                bpy.ops.wm.open_mainfile(filepath=os.path.abspath(value))
            except RuntimeError:
                sys.exit(1)
        else:
            try:
                path = os.path.abspath(value) if kind == "python" else "<string>"
                source = pathlib.Path(path).read_bytes() if kind == "python" else value
                exec(compile(source, path, "exec"), {"__name__": "__main__", "__file__": path})
            except Exception:
                traceback.print_exc()
                if exit_code:
                    print(f"\nError: script failed, {value!r}, exiting.", file=sys.stderr)
                    sys.exit(exit_code)


def main():
    options = parse(sys.argv[1:])
    if options.python_use_system_env and sys.flags.isolated:
        os.execv(sys.executable, [sys.executable, "-P", *sys.argv])
    signal.signal(signal.SIGINT, interrupted)
    import bpy

    print("Blender", bpy.app.version_string, flush=True)
    if options.version:
        return
    bpy.app.binary_path = str(LAUNCHER)
    log(options.log)
    if not options.factory_startup:
        load_preferences(bpy)
    if options.auto_run is not None:  # Reading the preferences would undo it.
        force_auto_run(bpy, options.auto_run)
    if not options.factory_startup:
        load_startup(bpy)
    run(bpy, options.steps)
    print("\nBlender quit")


def leave(code):
    """The module of 4.5 can hang as Python shuts down, where the real program would end."""
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    ctypes.CDLL(None).fflush(None)
    os._exit(code)


try:
    main()
except SystemExit as ending:
    if not isinstance(ending.code, int):
        raise
    leave(ending.code)
leave(0)
