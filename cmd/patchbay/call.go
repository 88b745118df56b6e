package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"patchbay/app"
	"patchbay/mcp/tools"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use: "call TOOL [JSON]", Short: "Call a tool, starting the hub if needed",
		Long:    "Call a tool, starting the hub if needed. With - for JSON, the arguments are read from standard input.\nIt waits for a job to end. Pictures are saved to Patchbay's output folder.",
		Example: `  patchbay call find_tools '{"query": "render a frame"}'`,
		Args:    cobra.RangeArgs(1, 2), RunE: withApp(call),
	})
}

func call(ctx context.Context, a *app.App, args []string) error {
	invocation := tools.Invocation{Tool: args[0]}
	if len(args) == 2 {
		if err := readArguments(args[1], &invocation.Arguments); err != nil {
			return fmt.Errorf("the arguments must be one JSON object: %w", err)
		}
	}
	if err := a.Home.EnsureHub(); err != nil {
		return err
	}
	result, err := app.CallCommand.Send(ctx, a.Home, invocation)
	for err == nil && result.Job != "" {
		invocation.Tool, invocation.Arguments = "get_job", map[string]any{"job_id": result.Job}
		result, err = app.CallCommand.Send(ctx, a.Home, invocation)
	}
	if err != nil {
		return err
	}
	if result.IsError {
		return errors.New(result.Text)
	}
	fmt.Println(result.Text)
	for _, picture := range result.Images {
		if err := savePicture(filepath.Join(string(a.Home), "output"), picture); err != nil {
			return err
		}
	}
	return nil
}

func readArguments(argument string, into *map[string]any) (err error) {
	text := []byte(argument)
	if argument == "-" {
		text, err = io.ReadAll(os.Stdin)
		if err != nil {
			return err
		}
	}
	return json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), into)
}

func savePicture(folder string, picture tools.Image) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(folder, "picture-*."+strings.TrimPrefix(picture.MIME, "image/"))
	if err != nil {
		return err
	}
	_, err = file.Write(picture.Data)
	err = errors.Join(err, file.Close())
	if err == nil {
		fmt.Fprintln(os.Stderr, "Picture:", file.Name())
	}
	return err
}
