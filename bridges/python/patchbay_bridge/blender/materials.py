"""Putting materials on objects."""

from __future__ import annotations

import collections
from collections.abc import Sequence
from typing import Any

from ..errors import Refusal
from .bmeshes import Faces, changeable, face_indices, own_data
from .journal import Edit, refuse_if_library_decides
from .sharing import check_shared


def give_material(edit: Edit, objects: Sequence[Any], material: Any) -> None:
    """Put a material in every slot. Other objects that share a mesh keep theirs."""
    chosen = collections.Counter(obj.data for obj in objects)
    for obj in objects:
        if hasattr(obj.data, "materials") and not (obj.material_slots or obj.data.library):
            check_shared(edit, obj.data, obj, "an empty material slot, which does not show, was also added to")
    for obj in objects:
        if not hasattr(obj.data, "materials"):
            raise Refusal(f"{obj.name!r} is of type {obj.type}, which has no materials.")
        edit.touch(obj)
        if not obj.material_slots:
            _add_slot(edit, obj, None)
        shared = (
            obj.data.library or obj.data.override_library or obj.data.users - obj.data.use_fake_user > chosen[obj.data]
        )
        for index, slot in enumerate(obj.material_slots):
            _fill_slot(edit, obj, index, "OBJECT" if shared else slot.link, material)


def _add_slot(edit: Edit, obj: Any, material: Any) -> None:
    if obj.data.library:
        own_data(edit, obj)
    refuse_if_library_decides(obj.data, "its material slots")
    slots = obj.data.materials
    slots.append(material)
    edit.on_failure(lambda: _drop_last_slot(slots))


def _drop_last_slot(slots: Any) -> None:
    slots.pop()
    # Only these two tell the objects that their mesh has fewer slots.
    if slots:
        slots[0] = slots[0]
    else:
        slots.clear()


def _forget_override(edit: Edit, obj: Any, paths: set[str]) -> None:
    """An override is replayed in order, so a slot's material must be recorded anew, after its link."""
    recorded = obj.override_library.properties
    for each in [each for each in recorded if each.rna_path in paths]:
        edit.unsure()
        recorded.remove(each)


def _fill_slot(edit: Edit, obj: Any, index: int, link: str, material: Any) -> None:
    def change(name: str, value: Any) -> None:
        old = getattr(obj.material_slots[index], name)
        if old != value:
            edit.on_failure(lambda: setattr(obj.material_slots[index], name, old))
            setattr(obj.material_slots[index], name, value)

    if obj.override_library and obj.material_slots[index].link != link:
        _forget_override(edit, obj, {f"material_slots[{index}].material", "active_material"})
    change("link", link)
    change("material", material)


def give_faces_material(edit: Edit, obj: Any, material: Any, faces: Faces) -> None:
    mesh, chosen = changeable(edit, obj), face_indices(edit, obj, faces)
    if not obj.material_slots:
        _add_slot(edit, obj, None)  # The other faces stay plain.
    if material not in [slot.material for slot in obj.material_slots]:
        _add_slot(edit, obj, material)
    index, polygons = [slot.material for slot in obj.material_slots].index(material), mesh.polygons
    for face in chosen:
        if polygons[face].material_index != index:  # Even setting 0 adds a layer, which 3.4 does not save.
            polygons[face].material_index = index
    mesh.update()
