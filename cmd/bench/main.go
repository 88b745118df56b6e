// Command bench times the built binary as clients use it, beside any other MCP servers, and prints a table.
//
//	go run ./cmd/bench [-blender 3.4] [-only start,blender] [-peer FILE]... [-- COMMAND...]
//
// A bare COMMAND is measured for launch, list size and memory. A peer file also says
// which of its tools do each row's work; docs/performance.md gives the format.
package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"patchbay/cmd/internal/rig"
)

// bench is one run. It stands in for a test, so that the rig can be used.
type bench struct {
	table
	blender   string
	onlyTenth bool
	peers     []peer
	cleanups  []func()
}

func main() {
	b := &bench{}
	flag.StringVar(&b.blender, "blender", rig.Blenders[0], "the Blender version to open")
	only := flag.String("only", "start,blender,graphs,footprint,families,surfaces,heavy,history", "the groups of rows to measure")
	flag.BoolVar(&b.onlyTenth, "tenth", false, "measure heavy scenes only at a tenth of their size")
	flag.Func("peer", "a JSON file that describes another MCP server", b.addPeer)
	flag.Parse()
	if flag.NArg() > 0 {
		b.peers = append(b.peers, peer{Name: "Peer", Command: flag.Args()})
	}
	rig.Must(b, os.Setenv("CGO_ENABLED", "0")) // As it is released.
	groups := map[string]func(){
		"start": b.start, "blender": b.blenderWindows, "graphs": b.graphs, "footprint": b.footprint, "families": b.families, "surfaces": b.surfaces,
		"heavy": b.heavy, "history": b.history,
	}
	for name := range strings.SplitSeq(*only, ",") {
		if groups[name] == nil {
			b.Fatalf("there is no group %q", name)
		}
		b.scoped(groups[name])
	}
	b.print()
}

// scoped stops what the work started, so that it cannot slow what is measured next.
func (b *bench) scoped(work func()) {
	before := len(b.cleanups)
	work()
	b.cleanUpTo(before)
}

func (b *bench) cleanUpTo(count int) {
	steps := b.cleanups[count:]
	b.cleanups = b.cleanups[:count:count]
	for _, step := range slices.Backward(steps) {
		step()
	}
}

func (b *bench) Helper()                          {}
func (b *bench) Failed() bool                     { return false }
func (b *bench) Cleanup(step func())              { b.cleanups = append(b.cleanups, step) }
func (b *bench) Logf(format string, args ...any)  { fmt.Fprintf(os.Stderr, format+"\n", args...) }
func (b *bench) Skipf(format string, args ...any) { b.Fatalf(format, args...) }

func (b *bench) Fatalf(format string, args ...any) {
	b.Logf("bench: "+format, args...)
	b.cleanUpTo(0)
	os.Exit(1)
}
