"""All that a dump leaves out, and why. Nothing belongs here because the product gets it wrong.

Python cannot read these at all: the undo history, simulation caches, multires and dynamic-topology sculpting, the bind
data of deform modifiers, a text object's body while it is being typed, and custom normals in edit mode or in 3.4.
Render Result and Viewer Node are left out because no file holds their pictures.
"""

# Only their number, and the data that they show, are listed: the layout and the view are not the document.
INTERFACE = ("window_managers", "screens", "workspaces")
# How Patchbay knows its own undo steps, as its manual says.
STEP_MARK = "_patchbay_step"
# A copy of the camera's own panorama settings, which 4.x adds to each file for the sake of older versions.
FOR_OLDER_VERSIONS = ("Camera", "cycles")
# Blender sorts these as it likes, and their order has no effect.
UNORDERED = {"nodes", "links", "attributes", "objects", "properties"}
# Blender adds and drops these attributes while they are all zero.
EMPTY_MEANS_ABSENT = (".", "sharp_", "material_index", "uv_seam")
# Edit mode works on a copy, which is listed in their place.
STALE_IN_EDIT_MODE = {
    "Mesh": """
        vertices edges loops polygons attributes uv_layers skin_vertices face_maps vertex_paint_masks vertex_creases
        edge_creases vertex_layers_float vertex_layers_int vertex_layers_string polygon_layers_float polygon_layers_int
        polygon_layers_string sculpt_vertex_colors
    """.split(),
    "Armature": ["bones"],
}

# Each name is a property of any struct, or Struct.property.
REASONS = {
    "Describes the type, and not the value": """
        rna_type bl_idname bl_label bl_description bl_icon bl_static_type bl_subtype_label bl_width_default bl_width_min
        bl_width_max bl_height_default bl_height_min bl_height_max bl_use_group_interface
    """,
    "Belongs to this run of Blender, and is never saved": """
        ID.session_uid ID.tag ID.original ID.is_evaluated ID.is_runtime_data ViewLayer.depsgraph Image.bindcode
        Modifier.execution_time NodesModifier.node_warnings Node.dimensions BlendData.is_dirty
        ID.use_extra_user SceneEEVEE.gi_cache_info Attribute.storage_type
    """,
    "Listed only where it has an effect: a count above one, a flag inside an override, a name that is given": """
        ID.users is_override_data is_local_override PropertyGroup.name
    """,
    "Says where and by which version the file was last saved": """
        BlendData.is_saved BlendData.version Library.version
    """,
    "Reading it makes Blender load or draw a picture. Pixels that differ from their source are listed": """
        ID.preview Image.pixels Image.has_data Image.size Image.depth Image.channels Image.is_float Image.resolution
        Image.frame_duration Image.file_format UDIMTile.size UDIMTile.channels
    """,
    "Reading it creates an attribute, which is listed if it exists": """
        MeshUVLoopLayer.vertex_selection MeshUVLoopLayer.edge_selection MeshUVLoopLayer.pin
    """,
    "Blender sets it by itself, from the physics of the active object": "ParticleEdit.type",
    "Reading it crashes Blender 4.3. It holds the settings of one tool": "ToolSettings.uv_sculpt",
    "Worked out from listed values, and stale until Blender next needs it": """
        Object.matrix_world Object.matrix_local Object.matrix_basis Object.dimensions Object.bound_box
        PoseBone.matrix PoseBone.matrix_basis PoseBone.matrix_channel PoseBone.head PoseBone.tail PoseBone.length
        Constraint.error_location Constraint.error_rotation Mesh.loop_triangles Mesh.loop_triangle_polygons
        Mesh.vertex_normals Mesh.polygon_normals Mesh.corner_normals MeshVertex.normal MeshVertex.undeformed_co
        MeshPolygon.normal MeshPolygon.center MeshPolygon.area MeshLoop.normal MeshLoop.tangent MeshLoop.bitangent
        MeshLoop.bitangent_sign MeshEdge.is_loose Node.internal_links Material.texture_paint_images
        Material.texture_paint_slots ParticleEdit.object ParticleEdit.is_editable ParticleEdit.is_hair
        ID.is_library_indirect
    """,
    "Another view of what is listed elsewhere": """
        BlendData.all_ids Scene.keying_sets_all Scene.objects Collection.all_objects Mesh.color_attributes
        Mesh.vertex_colors Mesh.uv_layer_clone Mesh.uv_layer_stencil
        MeshPolygon.vertices MeshVertex.groups LatticePoint.groups
        MeshVertex.index MeshEdge.index MeshLoop.index MeshPolygon.index
        MeshUVLoopLayer.uv ShapeKey.points Text.lines Text.current_line Text.select_end_line
        action_suitable_slots AttributeGroup.active_index AttributeGroupMesh.active_index
        BoneCollections.active_index View3DCursor.matrix
    """,
}
NAMES = {name for names in REASONS.values() for name in names.split()}


def is_left_out(types, name):
    return name in NAMES or any(f"{each}.{name}" in NAMES for each in types)
