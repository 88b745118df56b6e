package touchdesigner

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"patchbay/cmd/internal/rig"
)

// randomStep works on any of awkwardProjects.
func randomStep(random *rand.Rand) string {
	choices := []string{
		`{"op":"create","type":"levelTOP"}`, `{"op":"create","type":"annotateCOMP","name":"note#","params":{"Titletext":"#"}}`,
		`{"op":"delete","node":"A"}`, `{"op":"delete","node":"A","reconnect":true}`,
		`{"op":"connect","source":"A","node":"B"}`, `{"op":"disconnect","node":"A"}`, `{"op":"move","node":"A","position":[#,#]}`,
		`{"op":"rename","node":"A","name":"r#"}`, `{"op":"style","node":"A","bypass":true,"comment":"#","color":[1,1,0]}`, `{"op":"copy","source":"A"}`,
		set("A", "npasses", "#"), set("n3", "vec2valuex", "#"), set("A", "resolutionw", `{"mode":"default"}`), `{"op":"text","node":"cells","rows":[[#]]}`,
		`{"op":"link","node":"A","param":"resolutionw","expression":"time + #"}`,
		`{"op":"animate","node":"A","param":"resolutionh","keys":[{"frame":1,"value":1},{"frame":#,"value":9}]}`,
		`{"op":"expose","node":".","control":{"name":"c#","type":"integer"},"targets":[{"node":"A","param":"resolutionh"}]}`,
		`{"op":"expose","node":".","control":{"name":"myrgb","type":"color","value":[0.#,0,1]}}`,
		`{"op":"store_preset","node":".","bank":"presets","name":"p#","parameters":["n0.period"]}`,
		`{"op":"animate_in_seconds","node":"A","param":"npasses","timed_keys":[{"seconds":0,"value":1},{"seconds":#,"value":2}]}`,
		`{"op":"style","node":"A","lock":false,"size":[#,#]}`, set("A", "npasses", `{"bind":"op('n0').par.resolutionw"}`),
	}
	node := func() string { return quoted(fmt.Sprint("n", random.IntN(4))) }
	return strings.NewReplacer(`"A"`, node(), `"B"`, node(), "#", fmt.Sprint(2+random.IntN(50))).Replace(choices[random.IntN(len(choices))])
}

// Whatever a batch holds, a failure or one undo leaves the project exactly as it was, and a redo as the batch left it.
func TestRandomBatchesAreAllOrNothing(t *testing.T) {
	t.Parallel()
	rounds := 60
	if testing.Short() {
		rounds = 12
	}
	s := open(t, false)
	for seed, project := range awkwardProjects {
		s.run(project, func(s session) {
			s.furnish(project)
			random, applied, before := rand.New(rand.NewPCG(5, uint64(seed))), 0, s.dump()
			for range rounds {
				var steps []string
				for range 1 + random.IntN(5) {
					steps = append(steps, randomStep(random))
				}
				if random.IntN(3) == 0 {
					steps = append(steps, set("cells", "nothing", "1"))
				}
				if !s.Try("td_edit_network", s.fill(`{"confirm":true,` + batch(strings.Join(steps, ","))[1:])[0]).IsError {
					applied++
					after := s.dump()
					s.call("td_undo", `{}`)
					s.unchanged(before, steps...)
					s.call("td_undo", `{"redo":true}`)
					s.unchanged(after, steps...)
					s.call("td_undo", `{}`)
				}
				s.unchanged(before, steps...)
			}
			if applied < rounds/6 || applied > rounds*5/6 {
				s.t.Fatalf("%d of %d batches applied, so one side went untested", applied, rounds)
			}
		})
		s.python(fmt.Sprintf("here.op(%q).destroy()", project))
	}
}

func TestAFailedEditCannotBeRedone(t *testing.T) {
	t.Parallel()
	open(t, false).run("driven", func(s session) {
		s.furnish("driven")
		before := s.dump()
		steps := `{"op":"delete","node":"n0"},` + set("cells", "nothing", "1")
		s.refused("td_edit_network", `{"confirm":true,`+batch(steps)[1:], "Nothing was changed")
		s.refused("td_undo", `{"redo":true}`, "nothing to redo")
		s.python("ui.undo.redo()") // As the artist's shortcut would.
		s.unchanged(before, steps)
	})
}

func TestAFailedEditKeepsTheArtistsRedo(t *testing.T) {
	t.Parallel()
	rig.Slow(t)
	s := open(t, false)
	for seed, project := range awkwardProjects {
		s.run(project, func(s session) {
			s.furnish(project)
			s.python("here.op('n0').par.period = 9")
			done := s.dump()
			s.python("ui.undo._open.changes.clear(); ui.undo.undo()") // This script leaves no step of its own.
			random, before := rand.New(rand.NewPCG(7, uint64(seed))), s.dump()
			for range 25 {
				steps := []string{randomStep(random), randomStep(random), randomStep(random), set("cells", "nothing", "1")}
				s.refused("td_edit_network", confirmed(strings.Join(steps, ",")), "Nothing was changed")
				s.unchanged(before, steps...)
			}
			s.python("ui.undo._open.changes.clear(); ui.undo.redo()")
			s.unchanged(done)
		})
		s.python(fmt.Sprintf("here.op(%q).destroy()", project))
	}
}

func TestACheckpointGivesBackExactlyWhatWasThere(t *testing.T) {
	t.Parallel()
	s := open(t, false)
	for _, each := range [][2]string{{"driven", "~"}, {"tangled", "~"}, {"nested", "~"}, {"nested", "~/inner"}, {"nested", "~/actor"}} {
		s.run("show", func(s session) {
			s.furnish(each[0])
			s.python("for node in here.family_tree(): node.selected = node.name == 'actor' and " + fmt.Sprintf("%q != '~'", each[1]))
			before := s.dump()
			s.call("td_manage_checkpoint", `{"action":"store","name":"good","confirm":true,"comp_path":"`+each[1]+`"}`)
			s.edit(`{"op":"create","type":"levelTOP","parent":"` + each[1] + `"}`)
			edited := s.dump()
			s.call("td_manage_checkpoint", `{"action":"restore","name":"good","confirm":true}`)
			s.unchanged(before, each[:]...)
			s.call("td_undo", `{}`)
			s.unchanged(edited, each[:]...)
		})
		s.python("here.op('show').destroy()")
	}
}
