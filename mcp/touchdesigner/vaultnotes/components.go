package vaultnotes

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"patchbay/mcp/tools"
	"patchbay/mcp/touchdesigner"
	vaulttools "patchbay/mcp/vault"
	"patchbay/memory/vault"
)

func saveComponent(ctx context.Context, call *tools.Call, d *vaulttools.Draft, options vaulttools.SaveOptions) error {
	network, err := touchdesigner.Network(ctx, call, d.Source, false)
	if err != nil {
		return err
	}
	d.Describe(network)
	// The host writes beside the vault and not into it, where it could replace a file or follow a link out.
	folder, err := os.MkdirTemp(options.Scratch, "component-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	file := filepath.Join(folder, "component.tox")
	if err := call.May(touchdesigner.SaveComponent); err != nil {
		return err
	}
	if _, err := touchdesigner.SaveCheckpoint.Call(ctx, call, touchdesigner.ComponentFile{Path: network.Path, File: file}); err != nil {
		return err
	}
	if info, err := os.Stat(file); err == nil && info.Size() > vault.MaxFileBytes {
		return fmt.Errorf("%s is over the %d MiB that a vault takes; save it with td_manage_component", network.Path, vault.MaxFileBytes>>20)
	}
	d.Sections, d.Extension = []string{vaulttools.Flowchart(network, false)}, ".tox"
	d.Component, err = os.ReadFile(file)
	return err
}

func loadComponent(ctx context.Context, call *tools.Call, note vaulttools.Note, at vaulttools.LoadArguments) (tools.Plan, error) {
	files := note.Attached(".tox")
	if len(files) != 1 {
		return tools.Plan{}, fmt.Errorf("it must link to one .tox file in the vault, and it links to %d", len(files))
	}
	return usingTool(ctx, call, "td_manage_component", object{"action": "load", "file_path": note.File(files[0]), "parent_path": at.ParentPath, "name": at.Name}), nil
}
