// Package providers declares the tools that search asset libraries and download files, which need no host.
package providers

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"patchbay/assets"
	"patchbay/mcp/tools"
)

type assetTools struct{ library *assets.Library }

// Toolset returns the tools that fetch files for any host.
func Toolset(library *assets.Library) tools.Toolset {
	t := assetTools{library}
	const group = "asset files"
	return tools.Toolset{Tools: []tools.Tool{
		{
			Name: "search_assets", Group: group, Effect: tools.Reads, Online: true, Gate: t.anyCatalogue, Handler: tools.Handle(t.searchAny),
			Description: "Search an asset library for HDRIs, textures or models to download as files." + Numbered,
		},
		{
			Name: "download_asset", Group: group, Effect: tools.Edits, Online: true, Gate: t.anyCatalogue, Handler: tools.Handle(t.downloadFiles),
			Description: "Save a library's HDRI, texture or model as files, for any application to read. Returns their paths and the licence.",
		},
	}}
}

// Quality chooses among a catalogue's files of one asset.
type Quality struct {
	Resolution string `json:"resolution" enum:"1k,2k,4k,8k,16k" default:"1k"`
	FileFormat string `json:"file_format,omitempty" enum:"hdr,exr,jpg,png,gltf,fbx,blend"`
}

// Pick names an asset at this quality.
func (q Quality) Pick(id string) assets.Pick {
	return assets.Pick{ID: id, Resolution: q.Resolution, Format: q.FileFormat}
}

type providerChoice struct {
	Provider string `json:"provider" enum:"polyhaven,ambientcg,sketchfab,objaverse,hssd" default:"polyhaven"`
}

func (t assetTools) anyCatalogue() error {
	for _, id := range []string{"polyhaven", "ambientcg", "sketchfab", "objaverse", "hssd"} {
		if t.library.Gate(id) == nil {
			return nil
		}
	}
	return errors.New("no asset library is ready. The artist can enable one on the Providers page of Patchbay's panel")
}

func (t assetTools) searchAny(ctx context.Context, _ *tools.Call, arguments struct {
	providerChoice
	TextQuery
}) (tools.Result, error) {
	return SearchByText(t.library, arguments.Provider)(ctx, nil, arguments.TextQuery)
}

func (t assetTools) downloadFiles(ctx context.Context, call *tools.Call, arguments struct {
	providerChoice
	ID string `json:"asset_id"`
	Quality
	Folder string `json:"folder,omitempty" doc:"Gets a new folder named after the asset; default: Patchbay's output folder"`
}) (tools.Result, error) {
	name := regexp.MustCompile(`[^\pL\pN_-]+`).ReplaceAllString(arguments.ID+"_"+arguments.Resolution+arguments.FileFormat, "_")
	folder := filepath.Join(arguments.Folder, name)
	err := call.RefuseTrusted(folder)
	if err == nil {
		folder, err = call.Writable(folder)
	}
	if err != nil {
		return tools.Result{}, err
	}
	RelyOn(call, t.library, arguments.Provider)
	asset, err := t.library.Download(ctx, arguments.Provider, arguments.Pick(arguments.ID))
	if err != nil {
		return tools.Result{}, err
	}
	if err := ctx.Err(); err != nil {
		return tools.Result{}, err
	}
	// A copy, because a script must not depend on a cache. An earlier one may have been edited, so it stays.
	if _, err := os.Lstat(folder); errors.Is(err, fs.ErrNotExist) {
		if err := copyFolder(folder, asset.Folder); err != nil {
			return tools.Result{}, err
		}
	} else {
		asset.Note = "The folder was already there, and is left as it is."
	}
	asset.Folder = folder
	return tools.JSON(asset)
}

// RelyOn has a call stopped if the artist switches a provider off.
func RelyOn(call *tools.Call, library *assets.Library, provider string) {
	call.RelyOn("provider "+provider, func(tools.Policy) error { return library.SwitchedOff(provider) })
}

// copyFolder makes the copy appear complete or not at all.
func copyFolder(to, from string) error {
	partial := to + ".partial"
	defer os.RemoveAll(partial)
	if err := os.CopyFS(partial, os.DirFS(from)); err != nil {
		return err
	}
	return os.Rename(partial, to)
}
