"""Every value of the open document, as lines of `path = value`. It follows Blender's own list of properties, so what a
later version adds is covered too. left_out.py names the exceptions."""

import collections
import contextlib
import functools
import hashlib
import itertools
import json

import bmesh
import bpy
import numpy
from left_out import (
    EMPTY_MEANS_ABSENT,
    FOR_OLDER_VERSIONS,
    INTERFACE,
    STALE_IN_EDIT_MODE,
    STEP_MARK,
    UNORDERED,
    is_left_out,
)

T = bpy.types
FORMATS = {"FLOAT": "f", "INT": "i", "BOOLEAN": "?"}
MOST_SHOWN = 24


def quoted(text):
    return json.dumps(text, ensure_ascii=False).replace(" = ", r" \u003d ")


def digest(data):
    return f"{len(data)} bytes, {hashlib.sha1(data).hexdigest()[:16]}"


def shown(value):
    if isinstance(value, float):
        return f"{value + 0.0:.7g}"
    if isinstance(value, str):
        return quoted(value)
    if value is None or isinstance(value, int):
        return str(value)
    if isinstance(value, bytes):
        return digest(value)
    if isinstance(value, T.ID):
        return f"{type(value).__name__} {key_of(value)}"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {shown(value[name])}" for name in sorted(value)) + "}"
    return "[" + ", ".join(map(shown, sorted(value) if isinstance(value, set) else value)) + "]"


def brief(values):
    return shown(values) if len(values) <= MOST_SHOWN else digest(shown(values).encode())


def key_of(item):
    """What tells an item from its neighbours, so that a new one does not shift the others' paths."""
    if isinstance(item, T.ID):
        return quoted(item.name) + (f", {quoted(item.library.name)}" if item.library else "")
    if isinstance(item, T.FCurve):
        return f"{item.data_path}[{item.array_index}]".replace(" = ", "=")
    if isinstance(item, T.NodeLink):
        ends = (item.from_node, item.from_socket, item.to_node, item.to_socket)
        return " ".join(map(key_of, ends))
    for field in ("identifier", "rna_path", "name"):
        name = getattr(item, field, None)
        if isinstance(name, str) and name:
            return quoted(name)
    return ""


def properties(rna):
    """The types of a node group's sockets come and go, and a new one can take an old one's address."""
    name, base = rna.identifier, rna.base
    is_group = base and base.identifier == "PropertyGroup" and not name.startswith("Cycles")
    return list_properties.__wrapped__(rna) if is_group or name.startswith("GeometryNodes") else list_properties(rna)


@functools.cache
def list_properties(rna):
    names, base = [], rna
    while base:
        names.append(base.identifier)
        base = base.base
    kept = {prop.identifier: prop for prop in rna.properties if not is_left_out(names, prop.identifier)}
    return [(name, prop.type, prop.is_runtime, prop) for name, prop in kept.items()]


@functools.cache
def is_row(rna):
    """Whether it is only numbers, as a vertex or a keyframe is. Rows are read a column at a time, which is quick."""
    return all(kind in (*FORMATS, "ENUM") for _, kind, _, _ in properties(rna))


def numbers(kind, count):
    return numpy.zeros(count, FORMATS[kind])


def column(rows, count, name, kind, prop):
    width = 0 if kind == "ENUM" else prop.array_length
    if kind != "ENUM" and (width or not prop.is_array):
        values = numbers(kind, count * max(width, 1))
        with contextlib.suppress(RuntimeError, TypeError):  # A curve's shape key mixes two kinds of point.
            rows.foreach_get(name, values)
            return digest(values.tobytes()) if count > MOST_SHOWN else listed(values.tobytes(), kind)
    values = [getattr(row, name, None) for row in rows]
    return runs(values) if kind == "ENUM" else brief(values)


@functools.lru_cache(4096)
def listed(data, kind):
    return shown(numpy.frombuffer(data, FORMATS[kind]).tolist())


def runs(choices):
    groups = itertools.groupby(choices)
    return ", ".join(f"{len(list(run))} {sorted(each) if isinstance(each, set) else each}" for each, run in groups)


def default_of(prop):
    if getattr(prop, "is_array", False):
        return prop.default_array
    return prop.default_flag if getattr(prop, "is_enum_flag", False) else prop.default


def is_empty(attribute):
    if not attribute.name.startswith(EMPTY_MEANS_ABSENT) or attribute.data_type not in FORMATS:
        return False
    values = numbers(attribute.data_type, len(attribute.data))
    attribute.data.foreach_get("value", values)
    return not values.any()


class Walk:
    """The lines of one data-block. It goes breadth first, so each part is listed under its shortest path."""

    def __init__(self, path, data):
        self.lines, self.paths, self.pending, self.owners = [], {}, collections.deque(), {data}
        self.pending.append((path, data))
        while self.pending:
            self.struct(*self.pending.popleft())

    def say(self, path, text):
        self.lines.append(f"{path} = {text}\n")

    def pointer(self, path, value):
        if value is None or (isinstance(value, T.ID) and not value.is_embedded_data):
            self.say(path, shown(value))
            return
        if isinstance(value, T.ID):
            self.owners.add(value)
        identity = (value.as_pointer(), type(value))
        if value.id_data and value.id_data not in self.owners:
            self.say(path, f"{key_of(value)} of {shown(value.id_data)}")
        elif identity in self.paths:
            self.say(path, self.paths[identity])
        else:
            self.paths[identity] = path
            self.pending.append((path, value))

    def struct(self, path, struct):
        stale = STALE_IN_EDIT_MODE.get(type(struct).__name__, ())
        stale = stale if stale and struct.is_editmode else ()
        for name, kind, registered, prop in properties(struct.bl_rna):
            # Reading an add-on's group would create it, and an unset value is the same as its default.
            stored = registered and isinstance(struct, (T.ID, T.PropertyGroup, T.ViewLayer))
            if name in stale or (stored and not struct.is_property_set(name, ghost=False)):
                continue
            value = getattr(struct, name)
            if kind == "POINTER":
                if value is not None or not stored:
                    self.pointer(f"{path}.{name}", value)
            elif kind == "COLLECTION":
                self.collection(f"{path}.{name}", value, prop)
            elif not stored or shown(value) != shown(default_of(prop)):
                self.say(f"{path}.{name}", shown(value))
        self.custom_properties(path, struct)
        for read in readers(type(struct)):
            for name, text in read(struct):
                self.say(f"{path}.{name}", text)

    def collection(self, path, items, prop):
        first = next(iter(items), None)
        if first is not None and is_row(first.bl_rna):
            count = len(items)
            self.say(path, f"{count} items")
            for name, kind, _, field in properties(first.bl_rna):
                self.say(f"{path}.{name}", column(items, count, name, kind, field))
        elif len(items):
            members = [item for item in items if not (isinstance(item, T.Attribute) and is_empty(item))]
            keys = [key_of(item) for item in members]
            if not all(keys) or len(set(keys)) < len(keys):
                keys = [str(index) for index in range(len(keys))]
            elif prop.identifier not in UNORDERED:
                self.say(path, ", ".join(keys))
            for key, item in zip(keys, members):
                self.pointer(f"{path}[{key}]", item)
        for name, kind, _, _ in properties(prop.srna) if prop.srna else ():
            if kind == "POINTER":
                member = getattr(items, name)
                is_internal = isinstance(member, T.Attribute) and member.name.startswith(".")
                self.pointer(f"{path}.{name}", None if is_internal else member)
            elif kind != "COLLECTION":
                self.say(f"{path}.{name}", shown(getattr(items, name)))

    def custom_properties(self, path, struct):
        try:
            names = struct.keys()
        except TypeError:
            return
        for name in names:
            listed = name in struct.bl_rna.properties or (type(struct).__name__, name) == FOR_OLDER_VERSIONS
            if name != STEP_MARK and not listed:
                value, where = struct[name], f"{path}[{quoted(name)}]"
                self.say(where, shown(plain(value)))
                has_ui = isinstance(value, (int, float, str)) or hasattr(value, "to_list")
                if has_ui and not isinstance(struct, T.Modifier):  # Its inputs copy theirs from the node group.
                    self.say(where + ".ui", shown(struct.id_properties_ui(name).as_dict()))


def plain(value):
    if isinstance(value, list):
        return [plain(each) for each in value]
    return value.to_dict() if hasattr(value, "to_dict") else value


def base_states(layer):
    for obj in layer.objects:
        yield f"objects[{key_of(obj)}].selected", obj.select_get(view_layer=layer)
        yield f"objects[{key_of(obj)}].hidden", obj.hide_get(view_layer=layer)


def paint(image):
    if image.is_dirty:
        pixels = numbers("FLOAT", len(image.pixels))
        image.pixels.foreach_get(pixels)
        yield "pixels", f"{shown(image.size)}, {digest(pixels.tobytes())}"


def mesh_contents(mesh):
    if mesh.is_editmode:
        yield from edit_mesh(bmesh.from_edit_mesh(mesh))
        return
    if mesh in weighted_meshes:
        yield "weights", mesh_weights(mesh)
    if mesh.has_custom_normals and len(getattr(mesh, "corner_normals", ())):
        normals = numbers("FLOAT", len(mesh.corner_normals) * 3)
        mesh.corner_normals.foreach_get("vector", normals)
        yield "custom_normals", digest((normals.round(3) + 0.0).tobytes())


def edit_mesh(shape):
    corners = [loop for face in shape.faces for loop in face.loops]
    numbered = {each: index for part in (shape.verts, shape.edges, shape.faces) for index, each in enumerate(part)}
    for domain, elements, fields in (
        ("verts", shape.verts, "co select hide"),
        ("edges", shape.edges, "select hide seam smooth"),
        ("faces", shape.faces, "select hide smooth material_index"),
        ("loops", corners, ""),
    ):
        for field in fields.split():
            yield f"edit.{domain}.{field}", brief([getattr(each, field) for each in elements])
        if domain in ("edges", "faces"):
            yield f"edit.{domain}.verts", brief([[numbered[v] for v in each.verts] for each in elements])
        layers = getattr(shape, domain).layers
        for kind in dir(layers):
            for name, layer in getattr(layers, kind).items() if not kind.startswith("_") else ():
                values = [layer_value(each[layer]) for each in elements]
                if any(values) or not name.startswith(EMPTY_MEANS_ABSENT):
                    yield f"edit.{domain}.{kind}[{quoted(name)}]", brief(values)
    history = [shape.select_history[index] for index in range(len(shape.select_history))]  # 4.3 cannot iterate it.
    yield "edit.select_history", shown([(type(each).__name__, numbered[each]) for each in history])
    yield "edit.active_face", shown(numbered.get(shape.faces.active))


def layer_value(value):
    if hasattr(value, "uv"):
        return value.uv
    if hasattr(value, "radius"):
        return value.radius, value.use_root, value.use_loose
    return sorted(value.items()) if hasattr(value, "items") else value


def weights(points):
    return digest(repr([sorted((each.group, each.weight) for each in point.groups) for point in points]).encode())


def mesh_weights(mesh):
    """Read a copy: in 4.5, reading the groups of a mesh that has no weights can change its dump."""
    shape = bmesh.new()
    shape.from_mesh(mesh)
    layer = shape.verts.layers.deform.active
    found = [[] if layer is None else sorted(vertex[layer].items()) for vertex in shape.verts]
    shape.free()
    return digest(repr(found).encode())


def sharing(data):
    if data.users - data.use_fake_user > 1:
        yield "users", data.users - data.use_fake_user


def override_flag(part):
    if part.id_data.override_library:
        yield from (
            (name, getattr(part, name)) for name in ("is_override_data", "is_local_override") if hasattr(part, name)
        )


BEYOND_PROPERTIES = (
    (T.ID, sharing),
    ((T.Modifier, T.Constraint, T.NlaTrack, getattr(T, "BoneCollection", T.NlaTrack)), override_flag),
    (T.PropertyGroup, lambda group: [("name", quoted(group.name))] if group.name else []),
    (T.ViewLayer, base_states),
    (T.Image, paint),
    (T.Mesh, mesh_contents),
    (T.Lattice, lambda lattice: [("weights", weights(lattice.points))]),
    (T.Text, lambda text: [("body", quoted(text.as_string()))]),
)
weighted_meshes = set()


@functools.cache
def readers(struct_type):
    return [read for kind, read in BEYOND_PROPERTIES if issubclass(struct_type, kind)]


def interface():
    """How many parts it has, and which data they show."""
    for kind in INTERFACE:
        yield kind, len(getattr(bpy.data, kind))
    for index, window in enumerate(bpy.context.window_manager.windows):
        yield f"windows[{index}]", shown([window.scene, window.view_layer.name, window.workspace])
    for screen in bpy.data.screens:
        for index, area in enumerate(screen.areas):
            for field in ("image", "text", "clip", "pin_id"):
                data = getattr(area.spaces.active, field, None)
                if data and not is_picture(data):
                    yield f"screens[{key_of(screen)}].areas[{index}].{field}", shown(data)


def is_picture(data):
    return isinstance(data, T.Image) and data.source == "VIEWER"


def dump():
    weighted_meshes.clear()
    weighted_meshes.update(obj.data for obj in bpy.data.objects if obj.vertex_groups)
    lines = [f"{path} = {text}\n" for path, text in interface()]
    for name, kind, _, _ in properties(bpy.data.bl_rna):
        if kind != "COLLECTION":
            lines.append(f"{name} = {shown(getattr(bpy.data, name))}\n" if kind != "POINTER" else "")
        elif name not in INTERFACE:
            for data in getattr(bpy.data, name):
                if not is_picture(data):
                    lines += Walk(f"{name}[{key_of(data)}]", data).lines
    return "".join(lines)


def write(path):
    with open(path, "w", encoding="utf-8", errors="backslashreplace") as file:
        file.write(dump())
