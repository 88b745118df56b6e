package touchdesigner

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The test binary also stands in for TouchDesigner's two tools, when it is run under their names.
func TestMain(m *testing.M) {
	switch filepath.Base(os.Args[0]) {
	case "toecollapse":
		collapse(os.Args[1], os.Getenv("TOECOLLAPSE_FAULT"))
	case "toeexpand":
		os.Exit(expand(os.Args[1]))
	default:
		m.Run()
	}
}

// packed is the stand-ins' own format.
type packed struct {
	Contents string
	Files    map[string][]byte
	// By is the folder of the tool that packed it.
	By string
}

// collapse exits with 0 whatever happens, and leaves an empty file for a table of contents that it dislikes.
func collapse(file, fault string) {
	contents, _ := os.ReadFile(file + ".toc")
	out := packed{string(contents), map[string][]byte{}, filepath.Base(filepath.Dir(os.Args[0]))}
	usable := fault != "empty" && !bytes.ContainsAny(contents, "\r\uFEFF") &&
		strings.HasPrefix(out.Contents, "# 4 0 0 0 1\n.build\n") == strings.HasSuffix(file, ".tox")
	for name := range strings.SplitSeq(strings.TrimSpace(out.Contents), "\n") {
		if strings.HasPrefix(name, "#") || fault == "lossy" && strings.HasSuffix(name, "noise1.n") {
			continue
		}
		content, err := os.ReadFile(filepath.Join(file+".dir", name))
		hasParent := filepath.Dir(name) == "." || out.Files[filepath.Dir(name)+".n"] != nil
		out.Files[name], usable = content, usable && err == nil && hasParent
	}
	var encoded []byte
	if usable {
		encoded, _ = json.Marshal(out)
	}
	_ = os.WriteFile(file, encoded, 0o600)
}

// expand exits with 1 when it succeeds, and with 0 when it fails.
func expand(file string) int {
	var in packed
	if encoded, _ := os.ReadFile(file); json.Unmarshal(encoded, &in) != nil {
		fmt.Println("Error reading file")
		return 0
	}
	for name, content := range in.Files {
		path := filepath.Join(file+".dir", name)
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		_ = os.WriteFile(path, content, 0o600)
	}
	_ = os.WriteFile(file+".toc", []byte(in.Contents), 0o600)
	return 1
}
