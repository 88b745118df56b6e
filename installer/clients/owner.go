package clients

import (
	"debug/buildinfo"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/installer"
)

const (
	// mainPackage is in every build of Patchbay, whatever its file is called.
	mainPackage = "patchbay/cmd/patchbay"
	subcommand  = "mcp"
)

// variablesKey is where an entry holds its environment.
func (c Client) variablesKey() string {
	if c.commandList {
		return "environment"
	}
	return "env"
}

// launchOf is the part of an entry that Patchbay writes.
func (c Client) launchOf(e entry) Launch {
	variables, _ := e[c.variablesKey()].(map[string]any)
	home, _ := variables[homeVariable].(string)
	return Launch{Command: e.program(), Home: home}
}

// isCustom reports whether a person chose how an entry starts Patchbay. They may have limited it on purpose, so it is never rewritten.
func (c Client) isCustom(e entry, launch Launch) bool {
	if len(e) == 0 {
		return false
	}
	words, found := e.words(), c.launchOf(e)
	_, hasVariables := e[c.variablesKey()].(map[string]any)
	switch {
	case e["url"] != nil || e["httpUrl"] != nil || e["serverUrl"] != nil:
		return true
	case len(words) < 2 || words[1] != subcommand || !hasVariables && e[c.variablesKey()] != nil:
		return true
	case found == launch:
		return false
	case found.Command != launch.Command && installer.Exists(found.Command) && !isPatchbay(found.Command):
		return true
	case len(c.Written) > 0:
		return !slices.Contains(c.Written, found)
	}
	// With no record of what was written, the name must do.
	name := programName(found.Command)
	named := filepath.IsAbs(found.Command) && (name == entryName || name == programName(launch.Command))
	return !named || found.Home != "" && found.Home != launch.Home
}

func isPatchbay(program string) bool {
	build, err := buildinfo.ReadFile(program)
	return err == nil && build.Path == mainPackage
}

func programName(command string) string {
	return strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(command, `\`, "/"))), ".exe")
}

// startsPatchbay reports whether any of a config's other servers is Patchbay under a name of the artist's.
func (c Client) startsPatchbay(rest map[string]any) bool {
	servers, _ := rest[c.format.section()].(map[string]any)
	for _, server := range servers {
		other, _ := server.(map[string]any)
		words := entry(other).words()
		for i, word := range words[1:] {
			if program, _ := words[i].(string); word == subcommand && programName(program) == entryName {
				return true
			}
		}
	}
	return false
}
